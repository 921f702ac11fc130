import { shown } from '../runtime/errors.js';
import type { PreprocessOptions } from './preprocess.js';
import { isRecord, ProcessorConfig, refuse } from './processor-config.js';
import { knownProcessors } from './processors.js';
import type { Filter } from './resize.js';

/**
 * Options of `preprocess` that say how a model's input is made. They leave `dtype`, `quantization` and `out`
 * to you.
 */
export type Preset = Readonly<Omit<PreprocessOptions, 'dtype' | 'quantization' | 'out'>>;

function filterOf(config: ProcessorConfig): Filter {
  // In the order of Pillow's numbers.
  const filters: Filter[] = ['pillow-nearest', 'pillow-lanczos', 'pillow-bilinear', 'pillow-bicubic'];
  return (
    filters[config.number('resample')] ?? config.unsupported('resample', 'only 0 to 3 have a filter here')
  );
}

function normalisationOf(config: ProcessorConfig, pads: boolean): Preset {
  const scale = config.flag('do_rescale') ? config.positive('rescale_factor') : 1;
  if (!config.flag('do_normalize')) return { scale };
  const [mean, std] = [config.perChannel('image_mean'), config.perChannel('image_std')];
  const isGray = mean.length === 1 || std.length === 1;
  const forChannels = (values: number[]): number[] => (isGray ? values.slice(0, 1) : values);
  return {
    ...(isGray && { channels: 'gray' }),
    ...(pads && { fill: forChannels(mean).map((value) => value / scale) }),
    scale,
    mean: forChannels(mean),
    std: forChannels(std),
  };
}

/**
 * Turns a Hugging Face model's parsed `preprocessor_config.json` into options for `preprocess`. They
 * reproduce the model's image processor with its Pillow backend. A processor or setting that cannot be
 * reproduced throws an error that names it. The result is a plain, frozen object: pass it as it is, or spread
 * it to change an option.
 *
 * @example
 * const preset = presetFromConfig(await (await fetch(`${model}/preprocessor_config.json`)).json());
 * const { tensor, transform } = preprocess(image, preset);
 */
export function presetFromConfig(json: unknown): Preset {
  if (!isRecord(json)) {
    const got = typeof json === 'string' ? 'a string; use JSON.parse()' : shown(json);
    return refuse('invalid-argument', `the config must be a parsed preprocessor_config.json, got ${got}`);
  }
  // A processor_config.json has it one level down.
  const given = isRecord(json.image_processor) ? json.image_processor : json;
  const type = given.image_processor_type ?? given.feature_extractor_type;
  if (typeof type !== 'string')
    return refuse(
      'invalid-argument',
      "the config has no image_processor_type; add the model's, such as 'ViTImageProcessor'",
    );
  const known = knownProcessors();
  const processor = known.get(/^(.*)(ImageProcessor(Fast|Pil)?|FeatureExtractor)$/.exec(type)?.[1] ?? '');
  if (!processor)
    return refuse(
      'unsupported',
      `${type} cannot be reproduced; these processors can: ${[...known.keys()].join(', ')}`,
    );
  const config = new ProcessorConfig(type, processor.defaults, given);
  const { auto_map: code } = given;
  if (isRecord(code) && (code.AutoImageProcessor ?? code.AutoFeatureExtractor))
    config.unsupported('auto_map', "it names the model's own Python code");

  const { pads = false, ...placing } = processor.place(config);
  const filter = config.flag('do_resize') ? filterOf(config) : 'pillow-nearest';
  const preset: Preset = { ...placing, filter, ...normalisationOf(config, pads) };
  for (const value of Object.values(preset)) Object.freeze(value);
  return Object.freeze(preset);
}
