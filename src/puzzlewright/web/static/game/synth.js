// A seed's sound, sample for sample as PuzzleScript makes it. The seed picks a recipe and starts a random
// generator, the recipe draws the settings of a voice, and the voice is rendered as sfxr would.
// The recipes' figures are PuzzleScript's (Stephen Lavelle), and sfxr is by Tomas Pettersson.
//
// Every draw moves the generator on, so the order of the draws below is part of each recipe.

export const SAMPLE_RATE = 22050;

const [SQUARE, SAWTOOTH, SINE, NOISE, TRIANGLE] = [0, 1, 2, 3, 4];
const USUAL_VOLUME = 10;

/** All settings, as they are where a recipe leaves them alone. */
const PLAIN_VOICE = {
  wave: SQUARE,
  // The lengths of the envelope's stages, and extra loudness as the second begins.
  ...{ rise: 0, hold: 0, fall: 0, boost: 0 },
  // The first and the lowest pitch, its slide, and the change in that slide.
  ...{ pitch: 0, bottom: 0, glide: 0, bend: 0 },
  // A sudden step in pitch, and how early it comes; how often the pitch starts over.
  ...{ leap: 0, soon: 0, loop: 0 },
  // The depth and speed of vibrato; the square wave's asymmetry and its drift.
  ...{ wobble: 0, flutter: 0, thin: 0, thinning: 0 },
  // The delay of a second copy and the corners of two filters, each with its drift; the resonance.
  ...{ echo: 0, echoing: 0, low: 1, lowing: 0, high: 0, highing: 0, ring: 0 },
};

/** @typedef {typeof PLAIN_VOICE} Voice */
/** @typedef {Partial<Voice>} Settings */

/** Draws from RC4, seven bytes at a time. */
class Chance {
  #bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
  #i = 0;
  #j = 0;

  /** @param {string} key */
  constructor(key) {
    for (; this.#i < 256; this.#i++) this.#swap(key.charCodeAt(this.#i % key.length));
    this.#i = this.#j = 0;
  }

  /** @param {number} offset */
  #swap(offset) {
    const bytes = this.#bytes;
    this.#j = (this.#j + bytes[this.#i] + offset) & 255;
    [bytes[this.#i], bytes[this.#j]] = [bytes[this.#j], bytes[this.#i]];
    return bytes[(bytes[this.#i] + bytes[this.#j]) & 255];
  }

  /** From `start` up to `start + width`. */
  draw(start = 0, width = 1) {
    let number = 0;
    for (let count = 0; count < 7; count++) {
      this.#i = (this.#i + 1) & 255;
      number = number * 256 + this.#swap(0);
    }
    return start + width * (number / 2 ** 56);
  }

  /** From -1 to 1, to a power. */
  signed(power = 1) {
    return this.draw(-1, 2) ** power;
  }

  /** @param {number} count */
  pick(count) {
    return Math.floor(this.draw(0, count));
  }

  /** @param {number} count */
  oneIn(count) {
    return this.pick(count) === 0;
  }

  heads() {
    return this.pick(2) === 1;
  }

  /** Any wave but noise. */
  tone() {
    const wave = this.pick(6);
    return wave === NOISE ? SQUARE : wave;
  }
}

/** @param {Chance} c @returns {Settings} */
function coin(c) {
  const start = { wave: c.tone(), pitch: c.draw(0.4, 0.5) };
  const envelope = { hold: c.draw(0, 0.1), fall: c.draw(0.1, 0.4), boost: c.draw(0.3, 0.3) };
  if (!c.heads()) return { ...start, ...envelope };
  const soon = c.draw(0.5, 0.2);
  const even = (c.pick(7) | 1) + 1;
  return { ...start, ...envelope, soon, leap: even / (even + (c.pick(7) | 1) + 2) };
}

/** @param {Chance} c @returns {Settings} */
function laser(c) {
  if (c.pick(3) === 2 && c.heads()) c.draw();
  const [wave, pitch] = [c.tone(), c.draw(0.5, 0.5)];
  return {
    ...{ wave, pitch, bottom: Math.max(c.draw(pitch - 0.2, -0.6), 0.2), glide: c.draw(-0.15, -0.2) },
    ...(c.oneIn(3) && { pitch: c.draw(0.3, 0.6), bottom: c.draw(0, 0.1), glide: c.draw(-0.35, -0.3) }),
    ...(c.heads()
      ? { thin: c.draw(0, 0.5), thinning: c.draw(0, 0.2) }
      : { thin: c.draw(0.4, 0.5), thinning: c.draw(0, -0.7) }),
    ...{ hold: c.draw(0.1, 0.2), fall: c.draw(0, 0.4) },
    ...(c.heads() && { boost: c.draw(0, 0.3) }),
    ...(c.oneIn(3) && { echo: c.draw(0, 0.2), echoing: c.draw(0, -0.2) }),
    ...(c.heads() && { high: c.draw(0, 0.3) }),
  };
}

/** @param {Chance} c */
const vibrato = (c) => ({ wobble: c.draw(0, 0.7), flutter: c.draw(0, 0.6) });
/** @param {Chance} c */
const echo = (c) => ({ echo: c.draw(-0.3, 0.9), echoing: c.draw(0, -0.3) });
/** @param {Chance} c */
const leap = (c) => ({ soon: c.draw(0.6, 0.3), leap: c.draw(0.8, -1.6) });

/** @param {Chance} c @returns {Settings} */
function explosion(c) {
  return {
    ...(c.heads()
      ? { pitch: c.draw(0.1, 0.4) ** 2, glide: c.draw(-0.1, 0.4) }
      : { pitch: c.draw(0.2, 0.7) ** 2, glide: c.draw(-0.2, -0.2) }),
    ...(c.oneIn(5) && { glide: 0 }),
    ...(c.oneIn(3) && { loop: c.draw(0.3, 0.5) }),
    ...{ hold: c.draw(0.1, 0.3), fall: c.draw(0, 0.5) },
    ...(c.oneIn(2) && echo(c)),
    boost: c.draw(0.2, 0.6),
    ...(c.heads() && vibrato(c)),
    ...(c.oneIn(3) && leap(c)),
  };
}

/** @param {Chance} c @returns {Settings} */
function powerUp(c) {
  return {
    ...(c.oneIn(2) && { thin: c.draw(0, 0.6) }),
    wave: c.tone(),
    ...(c.heads()
      ? { pitch: c.draw(0.2, 0.3), glide: c.draw(0.1, 0.4), loop: c.draw(0.4, 0.4) }
      : { pitch: c.draw(0.2, 0.3), glide: c.draw(0.05, 0.2), ...(c.heads() && vibrato(c)) }),
    ...{ hold: c.draw(0, 0.4), fall: c.draw(0.1, 0.4) },
  };
}

/** @param {Chance} c @returns {Settings} */
function hit(c) {
  return {
    ...(c.oneIn(3) && { thin: c.draw(0, 0.6) }),
    ...{ wave: c.pick(6), pitch: c.draw(0.2, 0.6), glide: c.draw(-0.3, -0.4) },
    ...{ hold: c.draw(0, 0.1), fall: c.draw(0.1, 0.2) },
    ...(c.heads() && { high: c.draw(0, 0.3) }),
  };
}

/** @param {Chance} c @returns {Settings} */
function jump(c) {
  return {
    ...{ wave: c.tone(), thin: c.draw(0, 0.6), pitch: c.draw(0.3, 0.3), glide: c.draw(0.1, 0.2) },
    ...{ hold: c.draw(0.1, 0.3), fall: c.draw(0.1, 0.2) },
    ...(c.heads() && { high: c.draw(0, 0.3) }),
    ...(c.heads() && { low: c.draw(1, -0.6) }),
  };
}

/** @param {Chance} c @returns {Settings} */
function blip(c) {
  c.draw();
  let wave = c.pick(6);
  if (wave === NOISE) wave = c.pick(2);
  const thin = wave === SQUARE ? c.draw(0, 0.6) : 0;
  return { wave, thin, pitch: c.draw(0.2, 0.4), hold: c.draw(0.1, 0.1), fall: c.draw(0, 0.2), high: 0.1 };
}

/** @param {Chance} c @returns {Settings} */
function push(c) {
  const wave = c.pick(6);
  return {
    wave: wave === SQUARE || wave === SINE ? NOISE : wave,
    ...{ pitch: c.draw(0.1, 0.4), glide: c.draw(0.05, 0.2) },
    ...{ rise: c.draw(0.01, 0.09), hold: c.draw(0.01, 0.09), fall: c.draw(0.01, 0.09) },
    ...{ loop: c.draw(0.3, 0.5), ...echo(c), ...leap(c) },
  };
}

/** @param {Chance} c */
function filters(c) {
  const [ring, low, drift] = [c.signed(), 1 - c.draw() ** 3, c.signed(3)];
  const lowing = low < 0.1 && drift < -0.05 ? -drift : drift;
  return { ring, low, lowing, high: c.draw() ** 5, highing: c.signed(5) };
}

/** @param {Chance} c @returns {Settings} */
function anything(c) {
  const [wave, deep] = [c.pick(6), c.signed(2)];
  const pitch = c.heads() ? c.signed(3) + 0.5 : deep;
  const slide = c.signed(5);
  const runsAway = (pitch > 0.7 && slide > 0.2) || (pitch < 0.2 && slide < -0.05);
  const shape = {
    ...{ wave, pitch, glide: runsAway ? -slide : slide, bend: c.signed(3) },
    ...{ thin: c.signed(), thinning: c.signed(3), wobble: c.signed(3), flutter: c.signed() },
    ...{ rise: c.signed(3), hold: c.signed(2), fall: c.signed(), boost: c.draw(0, 0.8) ** 2 },
  };
  if (shape.rise + shape.hold + shape.fall < 0.2) {
    shape.hold += c.draw(0.2, 0.3);
    shape.fall += c.draw(0.2, 0.3);
  }
  return {
    ...{ ...shape, ...filters(c), echo: c.signed(3), echoing: c.signed(3) },
    ...{ loop: c.signed(), soon: c.signed(), leap: c.signed() },
  };
}

// A bird's call varies each of its numbers a little, in the order in which they stand. A function gives
// its setting exactly.
/** @typedef {Record<string, number | ((c: Chance) => number)>} Call */

/** @type {Call} */
const CHIRP = {
  rise: 0.4304400932967592,
  hold: 0.15739346034252394,
  boost: 0.004488201744871758,
  fall: 0.07478075528212291,
  pitch: 0.9865265720147687,
  bottom: 0,
  glide: -0.2995018224359539,
  bend: 0.004598608156964473,
  wobble: -0.2202799497929496,
  flutter: 0.8084998703158364,
  leap: -0.46410459213693644,
  soon: -0.10955361249587248,
  thin: -0.9031808754347107,
  thinning: -0.8128699999808343,
  loop: 0.7014860189319991,
  echo: -0.9424902314367765,
  echoing: -0.1055482222272056,
  low: 0.9989765717851521,
  lowing: -0.25051720626043017,
  ring: 0.32777871505494693,
  high: 0.0023548750981756753,
  highing: -0.002375673204842568,
};

/** @type {Call} */
const TWEET = {
  ...CHIRP,
  glide: (c) => {
    const falling = vary(c, -0.2995018224359539);
    return c.oneIn(2) ? c.draw(0.1, 0.15) : falling;
  },
  bend: (c) => c.draw(0.004598608156964473, 0.1) - 0.05,
  leap: () => 0,
  soon: () => 0,
  loop: 0.601486018931999,
};

/** @type {Call} */
const TRILL = {
  rise: 0.5277795946672003,
  hold: 0.18243733568468432,
  boost: -0.020159754546840117,
  fall: 0.1561353422051903,
  pitch: 0.9028855606533718,
  bottom: () => -0.008842787837148716,
  glide: () => -0.1,
  bend: () => -0.012891241489551925,
  wobble: -0.17923136138403065,
  flutter: 0.908263385610142,
  leap: 0.41690153355414894,
  soon: 0.0010766233195860704,
  thin: -0.8735363011184684,
  thinning: -0.7397985366747507,
  loop: 0.0591789344172107,
  echo: -0.9961184222777699,
  echoing: -0.08234769395850523,
  low: 0.9412475115697335,
  lowing: -0.18261358925834958,
  ring: 0.24541438107389477,
  high: -0.01831940280978611,
  highing: -0.03857383633171346,
};

/** @type {Call} */
const WHISTLE = {
  leap: 0.2697849293151393,
  soon: -0.3131172257760948,
  pitch: 0.8090588299313949,
  thin: -0.6210022920964955,
  thinning: -0.00043441813553182567,
  rise: 0.004321877246874195,
  fall: 0.1,
  boost: 0.061737781504416146,
  hold: 0.4987252564798832,
  bend: 0.31700340314222614,
  bottom: 0,
  glide: -0.163380391341416,
  high: 0.4709005021145149,
  highing: 0.6924667290539194,
  low: 0.8351398631384511,
  lowing: 0.36616557192873134,
  ring: -0.08685777111664439,
  echo: -0.036084571580025544,
  echoing: -0.014806445085568108,
  loop: -0.8094368475518489,
  flutter: 0.4496665457171294,
  wobble: 0.23413762515532424,
};

/** @type {Call} */
const WARBLE = {
  leap: -0.35697118026766184,
  soon: 0.3581140690559588,
  pitch: 1.3260897696157528,
  thin: -0.30984900436710694,
  thinning: -0.0014374759133411626,
  rise: 0.3160357835682254,
  fall: 0.1,
  boost: 0.24323114016870148,
  hold: 0.4,
  bend: 0.2866475886237244,
  bottom: 0,
  glide: -0.10956352368742976,
  high: 0.20772718017889846,
  highing: 0.1564090637378835,
  low: 0.6021372770637031,
  lowing: 0.24016227139979027,
  ring: -0.08787383821160144,
  echo: -0.381597686151701,
  echoing: -0.0002481687661373495,
  loop: 0.07812112809425686,
  flutter: -0.13648848579133943,
  wobble: 0.0018874158972302657,
};

/** @param {Chance} c @param {number} centre */
const vary = (c, centre) => c.draw(centre, 0.2) - 0.1;

/** @param {Chance} c @param {number} wave @param {Call} call @returns {Settings} */
function sing(c, wave, call) {
  const drawn = Object.entries(call).map(([name, value]) => [
    name,
    typeof value === "number" ? vary(c, value) : value(c),
  ]);
  return { wave, ...Object.fromEntries(drawn) };
}

/** @param {Chance} c @returns {Settings} */
function bird(c) {
  for (const call of [TWEET, TRILL, CHIRP]) if (c.oneIn(10)) return sing(c, c.tone(), call);
  if (c.draw(0, 5) > 1) return sing(c, c.tone(), c.heads() ? WHISTLE : WARBLE);
  const wave = c.pick(6);
  return {
    wave: wave === SAWTOOTH || wave === NOISE ? SINE : wave,
    ...{ pitch: c.draw(0.85, 0.15), glide: c.draw(0.3, 0.15) },
    ...{ rise: c.draw(0, 0.09), hold: c.draw(0.2, 0.3), fall: c.draw(0, 0.1) },
    ...{ thin: c.signed(), thinning: c.signed(3), loop: c.draw(0.5, 0.1), ...echo(c) },
    ...{ soon: c.draw(0.4, 0.6), leap: c.draw(0.8, 0.1), ...filters(c) },
  };
}

const RECIPES = [coin, laser, explosion, powerUp, hit, jump, blip, push, anything, bird];

// Rendering runs in ticks of 1/44100 s. A tick moves the settings on, and runs the oscillator for 8 steps.
const STEPS = 8;
const TICKS_A_VALUE = 8;
const SAMPLES_A_VALUE = 4;
const LONGEST_DELAY = 1023;

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
/** @param {number} value */
const signedSquare = (value) => value * Math.abs(value);
/** @param {number} pitch */
const periodOf = (pitch) => 100 / (pitch * pitch + 0.001);
/** @param {number} speed */
const ticksUntil = (speed) => Math.floor((1 - speed) ** 2 * 20000 + 32);

/** A voice's wave, with all that changes its pitch. */
class Oscillator {
  #voice;
  #period = 0;
  #slide = 0;
  #duty = 0;
  #willLeap = true;
  #angle = 0;
  #steps = 0;
  #position = 0;
  #noise = new Float64Array(32);

  /** @param {Voice} voice */
  constructor(voice) {
    this.#voice = voice;
    this.#restart();
    this.#newNoise();
  }

  #restart() {
    const { pitch, glide, thin } = this.#voice;
    this.#period = periodOf(pitch);
    this.#slide = 1 - glide ** 3 * 0.01;
    this.#duty = 0.5 - thin * 0.5;
    this.#willLeap = true;
  }

  #newNoise() {
    for (let index = 0; index < this.#noise.length; index++) this.#noise[index] = 2 * Math.random() - 1;
  }

  /** @param {number} time In ticks. */
  tick(time) {
    const { loop, soon, leap, bend, bottom, flutter, wobble, thinning } = this.#voice;
    if (loop !== 0 && (time + 1) % ticksUntil(loop) === 0) this.#restart();
    if (this.#willLeap && time >= ticksUntil(soon)) {
      this.#willLeap = false;
      this.#period *= 1 + leap * leap * (leap < 0 ? 10 : -0.9);
    }
    this.#slide -= bend * bend * bend * 0.000001;
    this.#period = Math.min(this.#period * this.#slide, periodOf(bottom));
    this.#angle += flutter * flutter * 0.01;
    const stretch = wobble > 0 ? 1 + Math.sin(this.#angle) * wobble * 0.5 : 1;
    this.#steps = Math.max(8, Math.floor(this.#period * stretch));
    this.#duty = clamp(this.#duty - thinning * 0.00005, 0, 0.5);
  }

  step() {
    const { wave } = this.#voice;
    if (++this.#position >= this.#steps) {
      this.#position %= this.#steps;
      if (wave === NOISE) this.#newNoise();
    }
    const phase = this.#position / this.#steps;
    if (wave === SQUARE) return phase < this.#duty ? 0.5 : -0.5;
    if (wave === SAWTOOTH) return 1 - 2 * phase;
    if (wave === SINE) return Math.sin(2 * Math.PI * phase);
    if (wave === NOISE) return this.#noise[Math.floor(phase * this.#noise.length)];
    return Math.abs(1 - 2 * (wave === TRIANGLE ? phase : phase * phase)) - 1;
  }
}

/** A low-pass filter, a high-pass filter, and a delayed copy added to the result. */
class Effects {
  #voice;
  #lowCorner;
  #highCorner;
  #damping;
  #delay;
  #delaySteps = 0;
  #low = 0;
  #lowSpeed = 0;
  #high = 0;
  #past = new Float64Array(LONGEST_DELAY + 1);
  #now = 0;

  /** @param {Voice} voice */
  constructor(voice) {
    this.#voice = voice;
    this.#lowCorner = voice.low ** 3 * 0.1;
    this.#highCorner = voice.high ** 2 * 0.1;
    this.#damping = Math.min(0.8, (5 * (0.01 + this.#lowCorner)) / (1 + 20 * voice.ring ** 2));
    this.#delay = 1020 * signedSquare(voice.echo);
  }

  tick() {
    this.#delay += signedSquare(this.#voice.echoing);
    this.#delaySteps = Math.min(LONGEST_DELAY, Math.abs(Math.floor(this.#delay)));
    this.#highCorner = clamp(this.#highCorner * (1 + 0.0003 * this.#voice.highing), 0.00001, 0.1);
  }

  /** @param {number} input */
  step(input) {
    const before = this.#low;
    this.#lowCorner = clamp(this.#lowCorner * (1 + 0.0001 * this.#voice.lowing), 0, 0.1);
    this.#lowSpeed = (this.#lowSpeed + this.#lowCorner * (input - before)) * (1 - this.#damping);
    this.#low = this.#voice.low === 1 ? input : before + this.#lowSpeed;
    this.#high = (this.#high + this.#low - before) * (1 - this.#highCorner);
    this.#past[++this.#now & LONGEST_DELAY] = this.#high;
    return this.#high + this.#past[(this.#now - this.#delaySteps) & LONGEST_DELAY];
  }
}

/** @param {Voice} voice @param {number} gain */
function render(voice, gain) {
  const [rise, hold, fall] = [voice.rise, voice.hold, voice.fall].map((x) => Math.floor(x * x * 100000));
  const ticks = rise + hold + fall;
  /** @param {number} tick Counted from 1. */
  const envelope = (tick) => {
    if (tick <= rise) return tick / rise;
    if (tick <= rise + hold) return 1 + 2 * voice.boost * (1 - (tick - rise) / hold);
    return 1 - (tick - rise - hold) / fall;
  };
  const [oscillator, effects] = [new Oscillator(voice), new Effects(voice)];
  const samples = new Float32Array(SAMPLES_A_VALUE * Math.ceil(ticks / TICKS_A_VALUE));
  for (let at = 0, time = 0; at < samples.length; at += SAMPLES_A_VALUE) {
    let sum = 0;
    for (const end = Math.min(time + TICKS_A_VALUE, ticks); time < end; time++) {
      oscillator.tick(time);
      effects.tick();
      const loudness = envelope(time + 1);
      for (let step = 0; step < STEPS; step++) sum += loudness * effects.step(oscillator.step());
    }
    samples.fill((gain * sum) / (STEPS * TICKS_A_VALUE), at, at + SAMPLES_A_VALUE);
  }
  return samples;
}

/**
 * The samples of a seed's sound, before the speaker's filters. Only noise differs from one call to the next.
 * @param {string | number} seed Digits. In PuzzleScript Next a colon and a volume may follow.
 */
export function synthesise(seed) {
  const [digits, volume] = String(seed).split(":");
  const number = Number(digits);
  if (!(number >= 0 && number < Infinity)) return new Float32Array();
  const settings = RECIPES[number % 10](new Chance(String(Math.floor(number / 100) | 0)));
  const gain = Math.expm1(0.025 * (Number.parseFloat(volume) || USUAL_VOLUME));
  return render({ ...PLAIN_VOICE, ...settings }, gain);
}
