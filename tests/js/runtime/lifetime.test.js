const { transformSync } = require('esbuild');
const tl = require('tensorlane');
const { collect, inNewProcess } = require('../support/new-process.js');

const { allocate, memory, ones, release, scope, tensor, wrap, zeros } = tl;
const code = (name, message = /./) =>
  expect.objectContaining({ name: 'TensorError', code: name, message: expect.stringMatching(message) });

afterEach(() => expect(memory()).toMatchObject({ usedBytes: 0, pinnedBytes: 0 }));

describe('dispose', () => {
  test('frees at once, is harmless twice, and makes any other use throw', () => {
    const t = zeros([1000]);
    expect(memory().usedBytes).toBe(4000);
    t.dispose();
    t.dispose();
    expect([t.isDisposed, memory().usedBytes]).toEqual([true, 0]);
    const uses = { shape: () => t.shape, data: () => t.data, add: () => t.add(1), keep: () => t.keep() };
    for (const [name, use] of Object.entries(uses)) expect(use).toThrow(code('disposed', `^${name}: `));
    expect(() => scope(() => zeros([1000]).add(t))).toThrow(code('disposed', /^add: /));
  });

  test('leaves a view its storage', () => {
    const parent = tl.full([100], 7);
    const view = parent.slice(98);
    parent.dispose();
    const other = tl.full([100], 1);
    expect(view.toArray()).toEqual([7, 7]);
    for (const t of [view, other]) t.dispose();
  });

  test('in an option getter, in the middle of a call, is seen by that call', () => {
    const t = ones([100]);
    const options = {
      get out() {
        return t.dispose();
      },
    };
    expect(() => t.add(1, options)).toThrow(code('disposed'));
  });

  test('is what `using` calls, also on an engine without Symbol.dispose', async () => {
    const block = 'let seen; { using t = tl.zeros([100]); seen = t; } return seen.isDisposed;';
    const { code: lowered } = transformSync(`function run(tl) { ${block} }`, { target: 'es2020' });
    const withoutSymbol = `const real = Symbol;
      globalThis.Symbol = Object.assign((name) => real(name), Object.fromEntries(
        Object.getOwnPropertyNames(real).filter((key) => !/dispose|length|name/i.test(key)).map((key) => [key, real[key]])))`;
    const program = ({ tl }) => ({
      isDisposed: globalThis.run(tl),
      hasSymbol: 'dispose' in Symbol,
      hasStrayMethod: 'undefined' in tl.Tensor.prototype,
    });
    const [modern, old] = await Promise.all([
      inNewProcess(program, { before: lowered }),
      inNewProcess(program, { before: `${withoutSymbol}; ${lowered}` }),
    ]);
    expect(modern.result).toEqual({ isDisposed: true, hasSymbol: true, hasStrayMethod: false });
    expect(old.result).toEqual({ isDisposed: true, hasSymbol: false, hasStrayMethod: false });
  });
});

describe('scope', () => {
  test('frees the middle of a chain, and spares its result however nested', () => {
    let middle;
    const result = scope(() => {
      middle = ones([100]).add(1);
      const cyclic = { list: [new Map([['key', { deep: middle.mul(3) }]])], set: new Set([middle.neg()]) };
      return Object.assign(cyclic, { cyclic });
    });
    const [deep, negated] = [result.list[0].get('key').deep, ...result.set];
    expect([middle.isDisposed, deep.get(0), negated.get(0), memory().usedBytes]).toEqual([true, 6, -2, 800]);
    for (const t of [deep, negated]) t.dispose();
  });

  test('cannot see a #private field, whose tensor needs keep()', () => {
    class Holder {
      #tensors = [ones([100]), ones([100]).keep()];
      get tensors() {
        return this.#tensors;
      }
    }
    const { tensors } = scope(() => new Holder());
    expect(tensors.map((t) => t.isDisposed)).toEqual([true, false]);
    tensors[1].dispose();
  });

  test('hands its result to the scope around it, but not a kept tensor', () => {
    let returned, kept;
    scope(() => {
      returned = scope(() => {
        kept = ones([100]).keep();
        return ones([100]);
      });
      expect(returned.isDisposed).toBe(false);
    });
    expect([returned.isDisposed, kept.isDisposed]).toEqual([true, false]);
    kept.dispose();
  });

  test('leaves alone a tensor from outside that passes through it', () => {
    const outside = ones([100]);
    scope(() => void scope(() => outside.add(1, { out: outside })));
    expect(outside.get(0)).toBe(2);
    outside.dispose();
  });

  test('frees when its function throws', () => {
    const failing = () => {
      ones([100]);
      throw new RangeError('mine');
    };
    expect(() => scope(failing)).toThrow(RangeError);
  });

  test('refuses a function that would outlive it', () => {
    const waits = jest.fn();
    expect(() => scope(async () => waits())).toThrow(code('invalid-argument', /asynchronous/));
    expect(waits).not.toHaveBeenCalled();
    const later = () => {
      const t = ones([100]);
      return new Promise(setImmediate).then(() => t.toArray());
    };
    expect(() => scope(later)).toThrow(code('invalid-argument', /asynchronous/));
  });

  test('spares a heap array in its result, until that is collected', async () => {
    const holder = { part: scope(() => tl.full([100], 5).data.subarray(98)) };
    scope(() => void tl.full([100], 1));
    expect([...holder.part]).toEqual([5, 5]);
    holder.part = undefined;
    await collect();
  });
});

describe('data', () => {
  test.each([3, 1000])(
    'of %i elements is the same memory as the ops use, before and after growth',
    (size) => {
      scope(() => {
        const t = zeros([size]);
        const { data } = t;
        for (const value of [1, 2]) {
          data[2] = value;
          expect(t.add(10).get(2)).toBe(value + 10);
          t.mul(-3, { out: t });
          expect(data[2]).toBe(-3 * value);
          const { heapBytes } = memory();
          zeros([heapBytes + 2 ** 20], { dtype: 'uint8' }).dispose();
          expect(memory().heapBytes).toBeGreaterThan(heapBytes);
        }
        expect(t.data).toBe(data);
      });
    },
  );

  test('keeps its values over 200 MiB of growth', () => {
    scope(() => {
      const { data } = tensor([1, 2, 3]);
      zeros([50 * 2 ** 20]);
      expect([...data]).toEqual([1, 2, 3]);
    });
  });

  test('refuses a region, whose rawData is the whole storage', () => {
    scope(() => {
      const corner = tensor([1, 2, 3, 4, 5, 6, 7, 8, 9], { shape: [3, 3] }).region([1, 1], [3, 3]);
      expect([...corner.toTypedArray()]).toEqual([5, 6, 8, 9]);
      expect(() => corner.data).toThrow(/contiguous\(\)/);
      corner.rawData[8] = 90;
      expect([corner.rawData.length, corner.get([1, 1])]).toEqual([9, 90]);
    });
  });

  test.each(['data', 'subarray of a subarray'])('alone, as %s, keeps its storage alive', async (kind) => {
    const take = ({ data }) => (kind === 'data' ? data : data.subarray(1).subarray(1));
    const holder = { array: take(tl.full([1000], 42)) };
    await collect();
    scope(() => void Array.from({ length: 10 }, () => ones([1000])));
    expect(holder.array.every((value) => value === 42)).toBe(true);
    expect(memory().pinnedBytes).toBe(4000);
    holder.array = undefined;
    await collect();
  });
});

describe('allocate and wrap', () => {
  test('share memory both ways, and the array outlives the tensor', () => {
    const array = allocate('int16', 6);
    expect([...array]).toEqual([0, 0, 0, 0, 0, 0]);
    scope(() => {
      const t = wrap(array.subarray(2), { shape: [2, 2] });
      array[3] = 5;
      t.add(1, { out: t });
      expect(t.toArray()).toEqual([
        [1, 6],
        [1, 1],
      ]);
    });
    expect([[...array], memory().pinnedBytes]).toEqual([[0, 0, 1, 6, 1, 1], 12]);
    release(array);
    release(array);
    expect(() => wrap(array)).toThrow(code('disposed'));
  });

  test('leave a tensor its memory after release', () => {
    const array = allocate('uint8', 100).fill(9);
    const t = wrap(array);
    release(array);
    scope(() => void zeros([25]));
    expect(t.get(99)).toBe(9);
    t.dispose();
  });

  test('refuse other arrays', () => {
    expect(() => wrap(new Float32Array(4))).toThrow(code('invalid-argument', /allocate\(\)/));
    expect(() => release(new Float32Array(4))).toThrow(code('invalid-argument', /allocate\(\)/));
    expect(() => allocate('float32', -1)).toThrow(code('shape'));
  });
});

test('a large forgotten tensor is freed without any further call, once no view of it is left', async () => {
  const { result } = await inNewProcess(async ({ tl, collect }) => {
    const holder = {};
    (() => (holder.view = tl.full([50 * 2 ** 20], 7).slice(5)))();
    await collect();
    const seen = (() => [holder.view.get(-1), tl.memory().usedBytes])();
    holder.view = undefined;
    await collect();
    return [...seen, tl.memory().usedBytes];
  });
  expect(result).toEqual([7, 200 * 2 ** 20, 0]);
});

describe('in a loop that yields', () => {
  test('a tensor that is pinned after an await is freed by one collection', async () => {
    const { result } = await inNewProcess(async ({ tl }) => {
      const pause = () => new Promise((resolve) => setTimeout(resolve, 5));
      await (async (t) => void (await t).data)(tl.ones([2 ** 20]));
      await pause();
      gc();
      for (let i = 0; i < 4; i++) await pause();
      return tl.memory().pinnedBytes;
    });
    expect(result).toBe(0);
  });

  test('what the collector finds is freed without a spill, and what is alive keeps its values', async () => {
    const { result } = await inNewProcess(async ({ tl, collect }) => {
      const kept = [];
      const turn = (i) => {
        const frame = tl.full([2 ** 18], i);
        kept.push([frame.add(1).slice(1), frame.add(2).data, frame.add(3).add(4).slice(1).slice(1)]);
        for (let garbage = 0; garbage < 12; garbage++) frame.neg();
      };
      for (let i = 0; i < 5; i++) await collect(turn(i));
      const values = kept.map(([view, array, viewOfView]) => [view.get(0), array[0], viewOfView.get(0)]);
      return { values, ...tl.memory() };
    });
    expect(result.values).toEqual([0, 1, 2, 3, 4].map((i) => [i + 1, i + 2, i + 7]));
    expect(result).toMatchObject({ spills: 0, usedBytes: 15 * 2 ** 20 });
  });

  test('a tensor that is pinned, spilled or disposed while it is watched is freed once, and not too soon', async () => {
    const { result } = await inNewProcess(async ({ tl, collect }) => {
      let tensors = [1, 2, 3, 4].map((value) => tl.full([2 ** 18], value));
      await collect();
      const array = (() => {
        const [pinned, disposed, reloaded] = tensors;
        const { data } = pinned;
        disposed.dispose();
        for (let i = 0; i < 40; i++) tl.ones([2 ** 18]);
        reloaded.sum();
        return data;
      })();
      tensors = undefined;
      await collect();
      tl.scope(() => void Array.from({ length: 60 }, () => tl.zeros([2 ** 18])));
      return [array.every((value) => value === 1), tl.memory().usedBytes, tl.memory().spills > 0];
    });
    expect(result).toEqual([true, 2 ** 20, true]);
  });

  test('the heap makes room for garbage that the collector is slow to find, up to a limit', async () => {
    const { result } = await inNewProcess(async ({ tl, collect }) => {
      const spillsOver = async (mebibytes) => {
        const before = tl.memory().spills;
        for (let i = 0; i < mebibytes / 4; i++) await void tl.ones([2 ** 20]);
        await collect();
        return tl.memory().spills - before;
      };
      const spills = [
        await spillsOver(100),
        await spillsOver(100),
        await spillsOver(1000),
        await spillsOver(1000),
      ];
      return { spills: spills.map((count) => count > 0), heapBytes: tl.memory().heapBytes };
    });
    expect(result.spills).toEqual([true, false, true, true]);
    expect(result.heapBytes).toBeLessThan(330 * 2 ** 20);
  });
});

test('import and require share one heap', async () => {
  const { result } = await inNewProcess(async ({ tl }) => {
    const imported = await import('tensorlane');
    const sum = imported.ones([100]).add(tl.ones([100]));
    return [sum instanceof tl.Tensor, tl.memory().usedBytes, imported.memory().usedBytes];
  });
  expect(result).toEqual([true, 1200, 1200]);
});

test('the constructor of Tensor is private', () => {
  const { Tensor } = require('tensorlane');
  expect(() => new Tensor()).toThrow(code('invalid-argument'));
});
