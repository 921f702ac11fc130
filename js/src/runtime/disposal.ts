declare global {
  // Lets the declarations compile against libraries older than ESNext.Disposable.
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/** Something that holds memory, which you can free with `dispose()` or a `using` declaration. */
export interface Freeable {
  /** Frees the tensors that this object holds. A second call does nothing. */
  dispose(): void;
  /** Frees the tensors that this object holds when a `using` declaration ends, as `dispose()` does. */
  [Symbol.dispose](): void;
}

/**
 * Defines `dispose` under every key by which `using` may look for it. Where an engine has no `Symbol.dispose`,
 * compilers look up the registered symbol instead.
 * @internal
 */
export function defineDisposal<T extends object>(target: T, dispose: (this: T) => void): T & Freeable {
  const registered = Symbol.for('Symbol.dispose');
  for (const key of ['dispose', registered, (Symbol as { dispose?: symbol }).dispose ?? registered]) {
    Object.defineProperty(target, key, { value: dispose, configurable: true, writable: true });
  }
  return target as T & Freeable;
}

/**
 * Makes a list or record of results disposable as a whole.
 * @internal
 */
export function disposable<T extends object>(results: T): T & Freeable {
  const members = Object.values(results) as (Partial<Freeable> | undefined)[];
  return defineDisposal(results, () => {
    for (const member of members) member?.dispose?.();
  });
}
