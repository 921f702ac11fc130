// The cache's choices on recorded programs. Every size is in MiB, and the heap has 1,024 unless a test says otherwise.
const { phasesOf } = require('./cache-traces.js');

function times(count, action) {
  return Array.from({ length: count }, (_, i) => action(i));
}

describe('a program that frees what it makes', () => {
  test.each([1, 16, 100])('never spills with a scope, on tensors of %d', async (size) => {
    const { all } = await phasesOf(({ ones, scope, mark }) => {
      const input = ones(size);
      times(20, () => scope(() => void input.add(1).mul(2).sub(3).neg().abs().square()));
      mark('all');
    });
    expect(all.spilled).toBe(0);
  });

  test.each([1, 4, 12, 40])('soon stops spilling with dispose(), on tensors of %d', async (size) => {
    const { settled } = await phasesOf(({ ones, mark }) => {
      const input = ones(size);
      const pass = () => times(400 / size, () => input.add(1)).forEach((t) => t.dispose());
      times(3, pass);
      mark('learning');
      times(10, pass);
      mark('settled');
    });
    expect(settled.spilled).toBe(0);
  });

  test('keeps weights that it seldom uses', async () => {
    const { all } = await phasesOf(({ ones, scope, mark }) => {
      const weights = ones(600);
      times(500, () => scope(() => void ones(8).add(1)));
      weights.sum();
      mark('all');
    });
    expect(all.spilled).toBe(0);
  });
});

describe('a working set that fits the heap stops moving', () => {
  test.each([
    { count: 150, size: 4, garbage: 0 },
    { count: 240, size: 4, garbage: 0 },
    { count: 150, size: 4, garbage: 1 },
    { count: 3, size: 300, garbage: 1 },
    { count: 1, size: 900, garbage: 4 },
  ])('$count tensors of $size, with $garbage of garbage for each use', async ({ count, size, garbage }) => {
    const { settled } = await phasesOf(({ ones, mark }) => {
      const held = times(count, () => ones(size));
      const pass = () => held.forEach((t) => (t.add(1, { out: t }), garbage && ones(garbage)));
      times(3, pass);
      mark('learning');
      times(20, pass);
      mark('settled');
    });
    expect(settled.reloaded).toBe(0);
  });
});

describe('garbage does not raise the budget', () => {
  test.each([0.25, 1, 8])('when it is all that there is, in tensors of %d', async (size) => {
    const { all } = await phasesOf(({ ones, mark }) => {
      times(2000, () => ones(size));
      mark('all');
    });
    expect(all.peak).toBeLessThanOrEqual(32 + size);
  });

  test('when each piece is large', async () => {
    const { all } = await phasesOf(({ ones, mark }) => {
      times(200, () => ones(50));
      mark('all');
    });
    expect(all.peak).toBeLessThanOrEqual(4 * 50);
  });

  test('beside a ring of frames', async () => {
    const { all } = await phasesOf(({ ones, mark }) => {
      const ring = times(48, () => ones(1));
      times(1500, (frame) => times(8, () => (ring[frame % 48] = ring[frame % 48].add(1))));
      mark('all');
    });
    // The budget, the ring, and as many frames again whose leases have yet to end.
    expect(all.peak).toBeLessThanOrEqual(32 + 2 * 48 + 1);
  });
});

describe('the heap empties again after', () => {
  const spikes = {
    'a large scope': ({ ones, scope }) => scope(() => void times(100, () => ones(10))),
    'many tensors that were disposed late': ({ ones }) =>
      times(3, () => times(70, () => ones(10)).forEach((t) => t.dispose())),
    'a working set that is then forgotten': ({ ones }) => {
      const held = times(150, () => ones(4));
      times(5, () => held.forEach((t) => t.add(1, { out: t })));
    },
    'one large tensor that is forgotten': ({ ones }) => ones(700),
  };

  test.each(Object.keys(spikes))('%s', async (name) => {
    const { spike, calm } = await phasesOf((program) => {
      spikes[name](program);
      program.mark('spike');
      times(3000, () => program.ones(1));
      program.mark('falling');
      times(500, () => program.ones(1));
      program.mark('calm');
    });
    expect(spike.peak).toBeGreaterThanOrEqual(600);
    expect(calm.peak).toBeLessThanOrEqual(33);
  });
});
