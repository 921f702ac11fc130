import { arange, tensor } from 'tensorlane';

// Twelve notes of half a second, each with sixteen overtones that waver and fade.
export function makeTune(sampleRate = 48000) {
  const pitches = tensor([196, 247, 294, 392, 494, 440, 392, 294, 330, 370, 392, 196]).reshape([-1, 1, 1]);
  const overtones = arange(1, 17).reshape([-1, 1]);
  const time = arange(sampleRate / 2).div(sampleRate);
  const wavering = time.add(time.mul(36).sin().mul(time).div(400));
  const loudness = time.mul(overtones.add(8)).neg().exp().div(overtones).mul(time.mul(200).tanh());
  const notes = wavering.mul(pitches.mul(overtones)).mul(2 * Math.PI);
  return { samples: notes.sin().mul(loudness).sum(1).div(3).reshape([1, -1]), sampleRate };
}
