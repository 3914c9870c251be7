/**
 * Calls `compute` only when an argument differs from the last call's. Every view is updated on every change of state,
 * and this is how it skips the work that the change does not touch. An argument that is there only to be compared has
 * a name that starts with an underscore.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function memo(compute) {
  /** @type {{values: Arguments, result: Result} | undefined} */
  let last;
  return (...values) => {
    if (!last || last.values.some((value, i) => !Object.is(value, values[i]))) {
      last = { values, result: compute(...values) };
    }
    return last.result;
  };
}

/**
 * The map's value for `key`, which is computed the first time.
 * @template Key, Value
 * @param {Map<Key, Value>} map
 * @param {Key} key
 * @param {() => NoInfer<Value>} compute
 */
export function cached(map, key, compute) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = compute()));
  return value;
}
