// A Hugging Face model's preprocessor_config.json, as the parts that the form has a control for.
import { type Preset, preprocess, presetFromConfig } from 'tensorlane';
import { reasonOf } from '../ui/dom.js';

export type Normalisation = Pick<Preset, 'scale' | 'mean' | 'std'>;
export type Sizing = Omit<Preset, keyof Normalisation | 'filter' | 'channels'>;

export interface Config extends Pick<Preset, 'filter' | 'channels'> {
  sizing: Sizing;
  normalisation: Normalisation;
}

const MOST_BYTES = 1e6;
/** As the form's fields allow. */
const LONGEST_SIDE = 2048;

/** Some browsers add .txt to the name when they save one. */
export const isConfig = (file: File) => /\.json(\.txt)?$/i.test(file.name);

function parse(text: string): object {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error('it is not valid JSON', { cause });
  }
  if (json instanceof Object && !Array.isArray(json)) return json;
  throw new Error('it holds no settings');
}

/** A model comes with several JSON files, and the library's advice to edit this one would not help with the others. */
function presetOf(json: object, fileName: string): Preset {
  try {
    return presetFromConfig(json);
  } catch (cause) {
    const isUnnamed = reasonOf(cause).includes('has no image_processor_type');
    if (!isUnnamed || fileName.includes('preprocessor_config')) throw cause;
    throw new Error(
      'it names no image processor. Look for preprocessor_config.json among the model’s files',
      { cause },
    );
  }
}

async function read(file: File): Promise<Config> {
  if (file.size > MOST_BYTES) throw new Error('it is far too large for a preprocessor_config.json');
  const { filter, channels, scale, mean, std, ...sizing } = presetOf(parse(await file.text()), file.name);
  const { width, height, shortSide, longSide, multipleOf, cropOrPad } = sizing;
  const sides = [width, height, shortSide, longSide, multipleOf, cropOrPad?.width, cropOrPad?.height];
  const longest = Math.max(...sides.map((side) => side ?? 0));
  if (longest > LONGEST_SIDE)
    throw new Error(`it asks for a side of ${longest} pixels, and this page goes up to ${LONGEST_SIDE}`);
  // Statistics that no picture can take, such as a deviation of 0, are refused before they reach the form.
  preprocess(new ImageData(1, 1), { channels, scale, mean, std }).dispose();
  return { filter, channels, sizing, normalisation: { scale, mean, std } };
}

export const openConfig = (file: File) =>
  read(file).catch((cause: unknown) => {
    throw new Error(`Cannot use ${file.name}: ${reasonOf(cause)}.`, { cause });
  });

/** In words, since the form has no fields for most of these rules. */
export function describeSizing(sizing: Sizing): string {
  const { width, height, fit, shortSide, longSide, multipleOf, cropOrPad, fill, align } = sizing;
  const verb = fit === 'inside' ? 'fit inside' : fit === 'closest' ? 'scale towards' : 'stretch to';
  const steps = [
    width && `${verb} ${width} × ${height}`,
    shortSide && `shorter side to ${shortSide}`,
    longSide && `longer side ${shortSide ? 'at most' : 'to'} ${longSide}`,
    multipleOf && multipleOf > 1 && `sides in multiples of ${multipleOf}`,
    cropOrPad && `then ${(fill ?? align) ? 'pad' : 'cut'} to ${cropOrPad.width} × ${cropOrPad.height}`,
  ];
  return steps.filter(Boolean).join(', ') || 'no resizing';
}
