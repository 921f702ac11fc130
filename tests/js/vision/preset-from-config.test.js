const { preprocess, presetFromConfig, presets, scope, zeros } = require('tensorlane');
const { processorsPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectWithin, noise, packedRgb } = require('./images.js');

const oracle = processorsPython('processors');

const FAMILIES = [
  'Beit Bit Blip ChineseCLIP CLIP ConditionalDetr ConvNext DeformableDetr DeiT Detr DPT GroundingDino',
  'MobileNetV1 MobileNetV2 OwlViT RTDetr Sam Segformer Siglip ViT',
].flatMap((names) => names.split(' '));
const IMAGENET = { image_mean: [0.485, 0.456, 0.406], image_std: [0.229, 0.224, 0.225] };
const named = (family, settings) => ({ image_processor_type: `${family}ImageProcessor`, ...settings });
const old = (family, settings) => ({ feature_extractor_type: `${family}FeatureExtractor`, ...settings });
const square = (side) => ({ height: side, width: side });

/** Without a rescaling the values are 255 times as large, and so is their rounding. */
const toleranceFor = (config) => ({ do_rescale: true, ...config }).do_rescale ? 2e-6 : 255 * 2e-6;

async function compare(config, shapes) {
  const random = new Random(JSON.stringify(config));
  const images = shapes.map((shape) => noise(random, [...shape, 3]));
  const results = await oracle.pixel_values(config, images);
  const preset = presetFromConfig(config);
  const tolerance = toleranceFor(config);
  images.forEach((image, i) =>
    scope(() =>
      expectWithin(preprocess(packedRgb(image), preset).tensor, results[i], tolerance, [image.shape, preset]),
    ),
  );
}

const LANDSCAPE_AND_PORTRAIT = [
  [300, 449],
  [331, 257],
];
const SHAPES = [...LANDSCAPE_AND_PORTRAIT, [1, 1], [3, 2], [64, 64], [17, 99], [121, 23]];

describe('preprocess gives the pixel_values of transformers', () => {
  test.each(FAMILIES)('for the defaults of %s, whether the file spells them out or not', async (family) => {
    await compare(named(family), [[61, 97]]);
    expect(presetFromConfig(await oracle.saved(family))).toEqual(presetFromConfig(named(family)));
  });

  test.each([
    ['CLIP', old('CLIP', { crop_size: 224, size: 224, do_center_crop: true, resample: 3 })],
    [
      'SigLIP',
      named('Siglip', { size: square(224), image_mean: [0.5, 0.5, 0.5], processor_class: 'SiglipProcessor' }),
    ],
    ['ViT', old('ViT', { size: 224, do_normalize: true, do_resize: true })],
    ['ConvNeXt', old('ConvNext', { ...IMAGENET, size: 224, crop_pct: 0.875, resample: 3 })],
    ['ConvNeXt at 384', named('ConvNext', { ...IMAGENET, size: { shortest_edge: 384 }, crop_pct: null })],
    [
      'DINOv2',
      named('Bit', {
        ...IMAGENET,
        size: { shortest_edge: 256 },
        crop_size: square(224),
        do_convert_rgb: true,
      }),
    ],
    ['DETR', old('Detr', { ...IMAGENET, size: 800, max_size: 1333, format: 'coco_detection' })],
    ['RT-DETR', named('RTDetr', { size: square(640), do_normalize: false, do_pad: false, pad_size: null })],
    [
      'Depth Anything',
      named('DPT', {
        ...IMAGENET,
        size: square(518),
        keep_aspect_ratio: true,
        ensure_multiple_of: 14,
        do_pad: false,
        size_divisor: null,
      }),
    ],
    ['Segment Anything', named('Sam', { size: { longest_edge: 1024 }, pad_size: square(1024) })],
    ['SegFormer', old('Segformer', { ...IMAGENET, size: 512, reduce_labels: true })],
  ])('for the settings of %s', (_, config) => compare(config, LANDSCAPE_AND_PORTRAIT));

  test.each(
    [
      named('CLIP', { size: { shortest_edge: 37 }, crop_size: { height: 30, width: 35 } }),
      named('CLIP', { size: 40, do_center_crop: false, resample: 1 }),
      named('CLIP', { size: square(41), crop_size: 32, resample: 0, do_rescale: false }),
      named('Siglip', { size: { height: 24, width: 40 }, do_normalize: false }),
      named('Siglip', { size: 33 }),
      named('ViT', { size: [20, 31], rescale_factor: 1 / 127.5, image_mean: 1, image_std: 1 }),
      named('ViT', {
        size: { max_height: 50, max_width: 70 },
        do_pad: true,
        pad_size: { height: 51, width: 70 },
      }),
      named('ViT', { do_resize: false }),
      named('ConvNext', { size: 45, crop_pct: 0.9 }),
      named('Bit', { size: { shortest_edge: 48 }, crop_size: 41, resample: 2 }),
      old('Detr', { size: 50, max_size: 83 }),
      named('Detr', { size: { shortest_edge: 50, longest_edge: 83 }, pad_size: square(83) }),
      named('Detr', { size: { max_height: 60, max_width: 45 }, pad_size: square(64) }),
      named('RTDetr', { size: { max_height: 64, max_width: 64 }, do_pad: true, pad_size: square(64) }),
      named('RTDetr', { size: square(40), do_normalize: true }),
      named('DPT', { size: 70, keep_aspect_ratio: true, ensure_multiple_of: 7 }),
      named('DPT', { size: { height: 50, width: 75 }, ensure_multiple_of: 8, do_pad: true, size_divisor: 4 }),
      named('DPT', { size: { height: 50, width: 75 }, do_pad: true, size_divisor: 16 }),
      named('DPT', { do_resize: false, do_pad: true, size_divisor: 14 }),
      named('Sam', { size: { longest_edge: 75 }, pad_size: square(80) }),
      named('Sam', { size: { longest_edge: 75 }, do_pad: false }),
      named('Segformer', { size: { height: 33, width: 48 }, do_center_crop: true, crop_size: 8 }),
      {
        image_processor_type: 'ViTImageProcessorFast',
        size: square(30),
        do_center_crop: null,
        crop_size: null,
      },
      { processor_class: 'CLIPProcessor', image_processor: named('CLIP', { size: 36, crop_size: 36 }) },
    ].map((config) => [JSON.stringify(config), config]),
  )('on tiny and odd pictures, for %s', (_, config) => compare(config, SHAPES));
});

test.each(
  [
    named('CLIP', { size: 56, do_center_crop: false }),
    named('Detr', { size: { shortest_edge: 80, longest_edge: 133 } }),
    named('Detr', { size: { max_height: 96, max_width: 120 } }),
    named('Sam', { size: { longest_edge: 100 } }),
    named('DPT', { size: 98, keep_aspect_ratio: true, ensure_multiple_of: 14 }),
    named('DPT', { size: { height: 60, width: 90 }, keep_aspect_ratio: true }),
  ].map((config) => [JSON.stringify(config), config]),
)('sizes are rounded as in transformers, for %s', async (name, config) => {
  const random = new Random(name);
  const sizes = Array.from({ length: 1500 }, () => [random.int(20, 200), random.int(20, 200)]);
  const preset = {
    ...presetFromConfig({ ...config, do_pad: false }),
    filter: 'nearest',
    channels: 'gray',
    mean: 0,
    std: 1,
  };
  const shapeOf = (size) =>
    scope(() => preprocess(zeros(size, { dtype: 'uint8' }), preset).tensor.shape.slice(2));
  const expected = await oracle.shapes(config, sizes);
  expect(sizes.map((size) => [size, shapeOf(size)])).toEqual(sizes.map((size, i) => [size, expected[i]]));
});

test('any mix of settings is either refused or reproduced', async () => {
  const random = new Random('settings');
  const side = () => random.int(8, 40);
  const rectangle = () => random.pick([side(), { height: side(), width: side() }]);
  const flags = 'do_resize do_center_crop do_pad do_rescale do_normalize default_to_square keep_aspect_ratio';
  const makers = {
    ...Object.fromEntries(flags.split(' ').map((key) => [key, () => random.pick([true, true, false, null])])),
    resample: () => random.int(0, 3),
    max_size: () => random.pick([side(), 60, null]),
    crop_pct: () => random.float(0.7, 1),
    ensure_multiple_of: () => random.int(1, 8),
    size_divisor: () => random.int(1, 8),
    image_mean: () => random.pick([0.4, [0.1, 0.2, 0.3]]),
    pad_and_return_pixel_mask: () => random.chance(),
  };
  const cases = Array.from({ length: 1500 }, () => {
    const sizes = [
      rectangle(),
      rectangle(),
      { shortest_edge: side() },
      { longest_edge: side() },
      { shortest_edge: side(), longest_edge: side() },
      { max_height: side(), max_width: side() },
    ];
    const others = Object.entries(makers).flatMap(([key, make]) =>
      random.chance(0.3) ? [[key, make()]] : [],
    );
    const settings = {
      size: random.pick(sizes),
      crop_size: random.int(4, 20),
      pad_size: random.pick([null, 48, rectangle()]),
    };
    const config = named(random.pick(FAMILIES), { ...settings, ...Object.fromEntries(others) });
    return [config, noise(random, [random.int(5, 45), random.int(5, 45), 3])];
  });
  const presetOf = (config) => {
    try {
      return presetFromConfig(config);
    } catch (error) {
      expect(error.name).toBe('TensorError');
      return undefined;
    }
  };
  // Without a pad_size of its own, Segment Anything pads to a million pixels.
  const taken = cases.filter(([config]) => presetOf(config) && !(presetOf(config).cropOrPad?.width > 48));
  const results = await oracle.each_or_none(taken);
  taken.forEach(([config, image], i) => {
    if (!results[i]) return;
    const { tensor } = preprocess(packedRgb(image), presetOf(config));
    expectWithin(tensor, results[i], toleranceFor(config), [image.shape, config]);
  });
  expect(results.filter(Boolean).length).toBeGreaterThan(500);
});

test("transformers floors a crop's offset, where presets.clip rounds it as torchvision does", () => {
  const offsetOf = (preset) => preprocess(zeros([300, 449]), preset).transform.picture.x;
  expect([offsetOf(presetFromConfig(named('CLIP'))), offsetOf(presets.clip)]).toEqual([-55, -56]);
});

test('a preset is frozen data that survives JSON', () => {
  const preset = presetFromConfig(named('Sam'));
  expect([preset, ...Object.values(preset)].every(Object.isFrozen)).toBe(true);
  expect(JSON.parse(JSON.stringify(preset))).toEqual(preset);
});

test.each([
  [
    named('Qwen2VL'),
    'unsupported',
    'Qwen2VLImageProcessor cannot be reproduced; these processors can: Beit,',
  ],
  [old('Whisper'), 'unsupported', 'WhisperFeatureExtractor cannot be reproduced'],
  [named('constructor'), 'unsupported', 'constructorImageProcessor cannot be reproduced'],
  [named('ViT', { resample: 4 }), 'unsupported', 'resample of 4 cannot be reproduced for ViTImageProcessor'],
  [
    named('ViT', { size: { longest_edge: 9 } }),
    'unsupported',
    'size of {"longest_edge":9} cannot be reproduced',
  ],
  [named('ViT', { image_mean: [1, 2, 3, 4] }), 'unsupported', 'image_mean of [1,2,3,4]'],
  [
    named('ViT', { auto_map: { AutoImageProcessor: 'own.Processor' } }),
    'unsupported',
    "the model's own Python code",
  ],
  [named('CLIP', { crop_size: 225 }), 'unsupported', 'crop_size of 225'],
  [named('CLIP', { use_square_size: true }), 'unsupported', 'use_square_size'],
  [named('Sam', { pad_size: 512 }), 'unsupported', 'pad_size of 512'],
  [named('ConvNext', { size: 224, crop_pct: 1.1 }), 'unsupported', 'crop_pct of 1.1'],
  [
    named('DPT', { keep_aspect_ratio: true, do_pad: true, size_divisor: 32 }),
    'unsupported',
    'size_divisor of 32',
  ],
  [named('ViT', { size: '224' }), 'invalid-argument', 'size must be a size in whole pixels, got'],
  [
    named('ViT', { size: { height: 0, width: 4 } }),
    'invalid-argument',
    'size must be a size in whole pixels',
  ],
  [named('ViT', { do_resize: 'false' }), 'invalid-argument', 'do_resize must be true or false'],
  [
    named('ViT', { image_std: ['0.5'] }),
    'invalid-argument',
    'image_std must be a number or a list of numbers',
  ],
  [{ size: 224 }, 'invalid-argument', 'the config has no image_processor_type'],
  ['{}', 'invalid-argument', 'got a string; use JSON.parse()'],
  [null, 'invalid-argument', 'must be a parsed preprocessor_config.json, got null'],
])('%j is refused by name', (config, code, words) =>
  expectRefusal(() => presetFromConfig(config), code, words),
);
