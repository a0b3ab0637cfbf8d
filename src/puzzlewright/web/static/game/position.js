// Going to a position: the one way back into a level after Continue, a reload of the page or an edit.
//
// A position is plain data. `level`, `seed` and perhaps a `checkpoint` or a `draft` say where play began.
// `steps` is all that happened since, and `line` the moves that stand. `revision`, `layout` and `puzzle`
// name the version of the game in which it happened. `run` tells one go at a level from another. In a
// level that a link led to, `from` is the position that the link was taken in.

import { LimitError, Play, RETURN, splitSteps } from "../engine/play.js";
import { Camera } from "./camera.js";
import { AGAIN } from "./moves.js";

/** The most steps that are replayed or stored. */
export const MOST_STEPS = 200_000;

export function newPosition(level, more) {
  return { level, seed: String(crypto.getRandomValues(new Uint32Array(1))[0] + 1), steps: "", ...more };
}

/** Whether the position's steps mean in this version of the game what they meant when they were taken. */
export function isCurrent(game, { level, revision, puzzle }) {
  // A later release may digest the same rules differently, but not the same source.
  return revision === undefined || revision === game.revision || puzzle === game.levels[level - 1].puzzle;
}

/** The moves that lead to a position from the level's start. Undefined past a checkpoint that lacks its own. */
export function lineFromStart({ checkpoint, line = "" }) {
  if (!checkpoint) return line;
  return checkpoint.line === undefined ? undefined : checkpoint.line + line;
}

/** A play at the point where the position's steps begin. */
export async function openPlay(host, game, { level, draft, seed, checkpoint }) {
  const [engine, tables] = await Promise.all([host.engine, host.level(game, level, draft)]);
  return Play.open(engine, tables, { seed, checkpoint });
}

/**
 * Resolves to `{ origin, play, camera, turn, notice }`: where play began, a play that stands at the position,
 * the turn of its last step, and a remark if it could not get all the way.
 *
 * If nothing that bears on the level has changed, the steps give exactly the same position and history.
 * Otherwise the line is pressed, as far as it goes without a win, so that an edit never ends the level.
 */
export async function resume(host, game, position) {
  const { level, draft, seed } = position;
  const { layout, puzzle, id } = game.levels[level - 1];
  const fits = draft || (position.layout ?? layout) === layout;
  const origin = { level, id, draft, seed, from: position.from, run: position.run ?? seed, checkpoint: fits ? position.checkpoint : null, revision: game.revision, layout, puzzle };
  const isExact = isCurrent(game, position) && position.steps.length <= MOST_STEPS;
  const line = position.line ?? position.steps.replaceAll(AGAIN, "");

  async function replay(steps, notice) {
    const play = await openPlay(host, game, origin);
    const camera = new Camera(game);
    let turn;
    const arrived = (notice) => ({ origin, play, camera, turn, notice });
    if (position.checkpoint && !play.checkpoint) {
      const whole = !draft && lineFromStart({ ...position, line });
      if (whole) return resume(host, game, { ...position, checkpoint: null, line: whole, revision: null, puzzle: null });
      origin.checkpoint = null;
      return arrived("The level started over: its checkpoint does not fit the edited game.");
    }
    if (steps.length > MOST_STEPS) return arrived("The level started over: it had too many turns to replay.");
    for (const [index, step] of steps.entries()) {
      camera.sceneOf(play);
      try {
        if (!isExact && index === 0) play.settle();
        if (isExact) turn = play.step(step);
        else press(play, step);
      } catch (error) {
        if (!(error instanceof LimitError)) throw error;
        return arrived(`The replay stopped before move ${index + 1}. ${error.message}`);
      }
      const isLeft = play.exit && steps[index + 1] !== RETURN;
      if (isLeft || (play.won && !(isExact && draft))) {
        // Its whole move is left out, or the chain would only end in the same way.
        const before = steps.slice(0, Math.max(0, steps.findLastIndex((own, at) => at <= index && own !== AGAIN)));
        return replay(before, !isLeft && !isExact && `Move ${index + 1} now wins the level, so the replay stopped before it.`);
      }
    }
    return arrived(notice);
  }
  return replay(splitSteps(isExact ? position.steps : line));
}

/** Plays a move with its chain, and comes straight back from any level that it links to. */
function press(play, move) {
  if (move !== RETURN) play.press(move);
  if (play.returnFromLink()) play.settle();
}

/** The scene at the start of a play, and after each of the moves. It is left at the last. */
export function film(game, play, moves) {
  const camera = new Camera(game);
  play.settle();
  const scenes = [camera.sceneOf(play)];
  for (const move of splitSteps(moves)) {
    press(play, move);
    scenes.push(camera.sceneOf(play));
  }
  return scenes;
}
