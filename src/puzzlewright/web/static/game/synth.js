// A small synthesiser. A seed's last digit picks a kind of sound, and its hundreds pick one of that kind.
//
// A voice is one oscillator under an envelope:
//   pitch     where it starts, in Hz          glide    octaves a second
//   leap      [when, ratio]: a sudden step    vibrato  [rate in Hz, depth in octaves]
//   cycle     seconds until the pitch starts over
//   hold, fade  seconds at full volume, then dying away
//   tone      the corner of a low-pass filter, in Hz

export const SAMPLE_RATE = 22050;
const ATTACK_SECONDS = 0.004;
const VOLUME = 0.25;

const WAVES = {
  square: (phase) => (phase < 0.5 ? 0.7 : -0.7),
  saw: (phase) => 1 - 2 * phase,
  triangle: (phase) => 4 * Math.abs(phase - 0.5) - 1,
  sine: (phase) => Math.sin(2 * Math.PI * phase),
  noise: (phase, level) => level,
};

const KINDS = [
  function coin({ between, oneOf }) {
    const leap = [between(0.04, 0.09), oneOf(5 / 4, 4 / 3, 3 / 2, 2)];
    return { wave: oneOf("square", "triangle"), pitch: between(650, 1200), leap, hold: 0.09, fade: between(0.12, 0.3) };
  },
  function laser({ between, oneOf }) {
    const wave = oneOf("saw", "square", "sine");
    return { wave, pitch: between(900, 2200), glide: -between(8, 18), hold: between(0.03, 0.09), fade: between(0.08, 0.18) };
  },
  function explosion({ between }) {
    const shape = { hold: between(0.06, 0.18), fade: between(0.3, 0.6), tone: between(600, 1600) };
    return { wave: "noise", pitch: between(700, 2400), glide: -between(2, 5), ...shape };
  },
  function powerUp({ between, oneOf }) {
    const rise = { glide: between(3, 7), cycle: oneOf(Infinity, between(0.08, 0.15)), vibrato: [between(10, 22), 0.05] };
    return { wave: oneOf("square", "saw"), pitch: between(240, 480), ...rise, hold: between(0.12, 0.25), fade: 0.2 };
  },
  function hit({ between, oneOf }) {
    const wave = oneOf("noise", "saw", "square");
    return { wave, pitch: between(350, 900), glide: -between(12, 24), hold: 0.02, fade: between(0.06, 0.14) };
  },
  function jump({ between }) {
    return { wave: "square", pitch: between(190, 420), glide: between(4, 8), hold: between(0.04, 0.1), fade: between(0.08, 0.16) };
  },
  function blip({ between, oneOf }) {
    return { wave: oneOf("square", "triangle"), pitch: between(330, 1000), hold: between(0.03, 0.07), fade: 0.03 };
  },
  function push({ between }) {
    const shape = { hold: between(0.04, 0.09), fade: between(0.05, 0.11), tone: between(300, 750) };
    return { wave: "noise", pitch: between(450, 1400), glide: between(-3, 3), ...shape };
  },
  function anything({ between, oneOf }) {
    return {
      wave: oneOf(...Object.keys(WAVES)),
      pitch: 110 * 2 ** between(0, 3.5),
      glide: between(-4, 4),
      leap: [between(0.05, 0.3), oneOf(1 / 2, 2 / 3, 1, 3 / 2)],
      vibrato: [between(3, 30), between(0, 0.25)],
      hold: between(0.05, 0.3),
      fade: between(0.1, 0.4),
    };
  },
  function bird({ between, oneOf }) {
    const chirp = { glide: oneOf(-1, 1) * between(4, 9), cycle: between(0.05, 0.1), vibrato: [between(25, 50), 0.08] };
    return { wave: "sine", pitch: between(1700, 2900), ...chirp, hold: between(0.08, 0.2), fade: 0.07, tone: 5000 };
  },
];

/** Random choices that depend only on the text: a counter, started from the text and scrambled. */
function seededChoices(text) {
  let counter = [...text].reduce((sum, character) => Math.imul(sum, 31) + character.charCodeAt(0), 7);
  const draw = () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  return {
    between: (low, high) => low + draw() * (high - low),
    oneOf: (...choices) => choices[Math.floor(draw() * choices.length)],
  };
}

/** The samples of a seed's sound, the same every time. */
export function synthesise(seed) {
  const chance = seededChoices(seed.slice(0, -2));
  const voice = (KINDS[seed.at(-1)] ?? KINDS[0])(chance);
  const { wave, pitch, hold, fade, glide = 0, cycle = Infinity, tone = 2600 } = voice;
  const [leapTime, leapRatio] = voice.leap ?? [0, 1];
  const [vibratoRate, vibratoDepth] = voice.vibrato ?? [0, 0];
  const smoothing = 1 - Math.exp((-2 * Math.PI * tone) / SAMPLE_RATE);

  const samples = new Float32Array(Math.ceil((hold + fade) * SAMPLE_RATE));
  let [phase, noiseLevel, filtered] = [0, 0, 0];
  for (let index = 0; index < samples.length; index++) {
    const time = index / SAMPLE_RATE;
    const octaves = glide * (time % cycle) + vibratoDepth * Math.sin(2 * Math.PI * vibratoRate * time);
    phase += (pitch * 2 ** octaves * (time >= leapTime ? leapRatio : 1)) / SAMPLE_RATE;
    if (phase >= 1) [phase, noiseLevel] = [phase % 1, chance.between(-1, 1)];
    filtered += smoothing * (WAVES[wave](phase, noiseLevel) - filtered);
    const envelope = Math.min(time / ATTACK_SECONDS, 1) * Math.min((hold + fade - time) / fade, 1) ** 2;
    samples[index] = VOLUME * envelope * filtered;
  }
  return samples;
}
