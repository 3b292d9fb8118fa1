// The user's choice of theme, which holds until the host asks for another.

const THEME_KEY = "planlens-theme";

/** The host's theme and the user's, for where storage is forbidden. */
let themeChoice = "";

/** @param {string} hosts */
export function chosenTheme(hosts) {
  try {
    themeChoice = localStorage.getItem(THEME_KEY) ?? themeChoice;
  } catch {
    // The choice lasts as long as the page.
  }
  const [over, own] = themeChoice.split(" ");
  return over === hosts && own ? own : hosts;
}

/** @param {string} hosts */
export function switchTheme(hosts) {
  const theme = chosenTheme(hosts);
  const isDark = theme === "dark" || (theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  themeChoice = `${hosts} ${isDark ? "light" : "dark"}`;
  try {
    localStorage.setItem(THEME_KEY, themeChoice);
  } catch {
    // Likewise.
  }
}
