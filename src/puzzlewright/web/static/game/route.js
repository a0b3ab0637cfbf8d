// Which screen follows which. A screen is `{ level }`, `{ message }` or `{ jump }`, and is known by its index.

/** A section of this name is played once all the others are solved. */
const LAST_SECTION = "__win__";

export const isHidden = (section) => section?.name.toLowerCase() === LAST_SECTION;

export const sectionOf = (game, screen) => game.sections.findLast(({ start }) => start <= screen);

/** The level or message at a screen, or the one that its jumps lead to. A circle of jumps ends the game. */
export function landing({ screens }, screen) {
  for (let jumps = 0; jumps <= screens.length; jumps++) {
    if (screens[screen]?.jump === undefined) return screen;
    screen = screens[screen].jump;
  }
  return screens.length;
}

/** The screen after another, or null if the player has to choose a level that is still unsolved. */
export function following(game, screen, isWon) {
  const last = game.sections.find(isHidden);
  const [section, next] = [sectionOf(game, screen), sectionOf(game, screen + 1)];
  const isAtEnd = section !== next || screen + 1 === game.screens.length;
  if (!last || section === last || !isAtEnd) return landing(game, screen + 1);
  const isAllWon = game.levels.every((level, index) => sectionOf(game, level.screen) === last || isWon(index + 1));
  if (isAllWon) return landing(game, last.start);
  return next === last || screen + 1 === game.screens.length ? null : landing(game, screen + 1);
}

/** The first of the messages that lead up to a level, or without any the level's own screen. */
export function introduction(game, level) {
  let { screen } = game.levels[level - 1];
  const start = sectionOf(game, screen)?.start ?? 0;
  while (screen > start && game.screens[screen - 1].message !== undefined) screen--;
  return screen;
}

/** Under `level_select_lock`, the sections that cannot be chosen yet. Play has come as far as `bookmark`. */
export function lockedSections(game, isWon, bookmark) {
  const { level_select_lock: locks, level_select_unlocked_ahead: ahead, level_select_unlocked_rollover: rollover } = game.prelude;
  if (!locks) return new Set();
  const sections = game.sections.filter((section) => !isHidden(section));
  const lastLevels = new Map(game.levels.map(({ screen }, index) => [sectionOf(game, screen), index + 1]));
  // A section of messages alone is solved once play has passed it.
  const isSolved = (section, index) =>
    lastLevels.has(section) ? isWon(lastLevels.get(section)) : sections[index + 1]?.start <= (bookmark ?? -1);
  const open = rollover == null ? sections.findLastIndex(isSolved) + 1 + (ahead ?? 1) : sections.filter(isSolved).length + rollover;
  return new Set(sections.slice(open).filter((section) => section !== sectionOf(game, bookmark ?? 0)));
}
