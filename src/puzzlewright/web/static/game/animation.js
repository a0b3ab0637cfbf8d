// How the objects of one turn move while it is drawn: PuzzleScript Next's tweens and `afx:` effects.

/** @typedef {import("./types.js").Game} Game */
/** @typedef {{ verb: string, movement: string | null, object: number, cell: number }} Motion */
/** @typedef {{ x: number, y: number, zoom: number, fade: number, turn: number }} Pose In cells and turns. */
/** @typedef {{ cell: number, object: number, seconds: number, pose: (left: number) => Pose }} Track */

const AT_REST = { x: 0, y: 0, zoom: 1, fade: 1, turn: 0 };

/** @type {Record<string, number[]>} */
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/**
 * The key frames of an effect that gives none, by what happened to its object.
 * @type {Record<string, Record<string, number[]>>}
 */
const KEY_FRAMES = {
  move: { slide: [-1, 0], zoom: [0, 1], fade: [0, 1], turn: [0, 0.25] },
  cantmove: { slide: [0, 0.2, 0], zoom: [1, 1.2, 1], fade: [1, 0.5, 1], turn: [0, 0.1, 0] },
  action: { slide: [0, 0.2, 0], zoom: [1, 1.2, 1], fade: [1, 0.5, 1], turn: [0, -0.1, 0.1, 0] },
  create: { slide: [1, 0], zoom: [0, 1], fade: [0, 1], turn: [-0.125, 0] },
  destroy: { slide: [0, 1], zoom: [1, 0], fade: [1, 0], turn: [0, 0.125] },
};

const POWERS = ["quad", "cubic", "quart", "quint"];
const SIDES = ["in", "out", "inout"];
/** In the order of the numbers that stand for them, from 1. */
const EASINGS = ["linear", ...POWERS.flatMap((power) => SIDES.map((side) => `ease${side}${power}`))];

/**
 * @param {string} easing A name or a number. An unknown one is linear.
 * @param {number} share
 */
function eased(easing, share) {
  const index = EASINGS.indexOf(EASINGS[Number(easing) - 1] ?? easing) - 1;
  if (index < 0) return share;
  const [power, side] = [2 + Math.floor(index / SIDES.length), SIDES[index % SIDES.length]];
  if (side === "in") return share ** power;
  if (side === "out") return 1 - (1 - share) ** power;
  return share < 0.5 ? (2 * share) ** power / 2 : 1 - (2 - 2 * share) ** power / 2;
}

/**
 * @param {number[]} frames Evenly spread.
 * @param {number} share
 */
function interpolated(frames, share) {
  const place = share * (frames.length - 1);
  const before = frames[Math.floor(place)];
  return before + (frames[Math.ceil(place)] - before) * (place % 1);
}

/**
 * Next eases the share of the time that is `left`, and not the share that has passed.
 * @param {Game} game
 * @param {Motion} motion
 * @param {number} left
 */
function tweenPose({ prelude }, { movement }, left) {
  const behind = Math.floor(eased(prelude.tween_easing, left) * prelude.tween_snap) / prelude.tween_snap;
  const step = STEPS[movement ?? ""];
  return step ? { ...AT_REST, x: -step[0] * behind, y: -step[1] * behind } : { ...AT_REST, fade: 1 - behind };
}

/**
 * @param {string} seed Such as `afx:ease=easeinquad:slide=0,0.5,0:fade`.
 * @param {Motion} motion
 * @param {number} left
 */
function effectPose(seed, { verb, movement }, left) {
  const pose = { ...AT_REST };
  let share = left;
  for (const [part, argument] of seed.split(":").map((text) => text.split("="))) {
    if (part === "ease") share = eased(argument, share);
    if (!Object.hasOwn(KEY_FRAMES[verb], part)) continue;
    const frames = argument
      ? argument.split(",").map((text) => parseFloat(text) || 0)
      : KEY_FRAMES[verb][part];
    const value = interpolated(frames, 1 - share);
    const [x, y] = STEPS[movement ?? ""] ?? STEPS.up;
    Object.assign(pose, part === "slide" ? { x: x * value, y: y * value } : { [part]: value });
  }
  return pose;
}

export class Animation {
  /** How long it lasts. */
  seconds;
  /** @type {Track[]} Of two for one object in one cell, the later stands. */
  #tracks;

  /**
   * @param {Game} game
   * @param {import("./types.js").Board} board The one after the turn.
   * @param {Motion[]} motions
   */
  constructor(game, board, motions) {
    const { animate_interval: effectSeconds, tween_length: tweenSeconds } = game.prelude;
    /** @type {(motion: Motion) => Track[]} */
    const effects = (motion) =>
      game.animations
        .filter((/** @type {any} */ { verb, objects, movements }) => {
          const isMovement = movements.length === 0 || movements.includes(motion.movement);
          return verb === motion.verb && objects.includes(motion.object) && isMovement;
        })
        .map((/** @type {any} */ { seed }) => ({
          ...motion,
          seconds: effectSeconds,
          pose: (/** @type {number} */ left) => effectPose(seed, motion, left),
        }));
    // What slides in is whatever the late rules have left in that layer.
    /** @type {(motion: Motion) => Track[]} */
    const tweens = (motion) =>
      (motion.verb === "move" || motion.verb === "action" ? board.cells[motion.cell].objects : [])
        .filter((object) => game.layers[object] === game.layers[motion.object])
        .map((object) => ({
          ...motion,
          object,
          seconds: tweenSeconds,
          pose: (left) => tweenPose(game, motion, left),
        }));
    this.#tracks = [...motions.flatMap(effects), ...motions.flatMap(tweens)].filter(
      ({ seconds }) => seconds > 0,
    );
    this.seconds = this.#tracks.reduce((most, { seconds }) => Math.max(most, seconds), 0);
  }

  /**
   * By cell and then by object, the poses of what is not at rest so many seconds after the turn.
   * @param {number} elapsed
   */
  posesAt(elapsed) {
    /** @type {Map<number, Map<number, Pose>>} */
    const poses = new Map();
    for (const { cell, object, seconds, pose } of this.#tracks) {
      if (elapsed >= seconds) continue;
      poses.set(cell, (poses.get(cell) ?? new Map()).set(object, pose(1 - elapsed / seconds)));
    }
    return poses;
  }
}
