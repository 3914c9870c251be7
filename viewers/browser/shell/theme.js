// Light or dark: as the system has it, unless the reader has switched to the other.

/** @typedef {{state: {isDark: boolean}, set: (change: {isDark: boolean}) => void}} Themed such as a Store */

const THEME_KEY = "nestlog-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Null where the browser denies it, as in the frame of a notebook. */
function themeStorage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/** @param {Themed} store */
export function followTheme(store) {
  const apply = () => {
    const kept = themeStorage()?.getItem(THEME_KEY);
    store.set({ isDark: kept ? kept === "dark" : systemIsDark.matches });
  };
  apply();
  systemIsDark.addEventListener("change", apply);
}

/**
 * A reader who switches back to the system's theme follows the system again.
 * @param {Themed} store
 */
export function switchTheme(store) {
  const isDark = !store.state.isDark;
  store.set({ isDark });
  if (isDark === systemIsDark.matches) themeStorage()?.removeItem(THEME_KEY);
  else themeStorage()?.setItem(THEME_KEY, isDark ? "dark" : "light");
}
