// Kernels with the memory that they run in. Python has laid that out: see wasm/image.py.

const PAGE_BYTES = 65536;

/** Reads and writes a struct's fields by name. No integer that is used here needs more than 31 bits. */
class Struct {
  #machine;
  #offsets;

  constructor(machine, offsets, address) {
    this.#machine = machine;
    this.#offsets = offsets;
    this.address = address;
  }

  #place(field) {
    if (!(field in this.#offsets)) throw new TypeError(`no field ${field}`);
    return (this.address + this.#offsets[field]) / 4;
  }

  get(field) {
    return this.#machine.words[this.#place(field)];
  }

  set(field, value) {
    this.#machine.words.set([value, value >> 31], this.#place(field));
  }

  /** An array field as `Type`, of which `count` make one element. */
  array(field, Type, count = 1) {
    const { words } = this.#machine;
    const place = this.#place(field);
    return new Type(words.buffer, words[place], words[place + 2] * count);
  }
}

export class Machine {
  #exports;
  #image;
  #level;

  /** `image` is one of the level's. */
  static async start(module, level, image) {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(image.size / PAGE_BYTES) + 1 });
    const functions = new WebAssembly.Table({ element: "anyfunc", initial: 2 });
    const { exports } = await WebAssembly.instantiate(module, {
      env: {
        __linear_memory: memory,
        __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, image.root),
        __indirect_function_table: functions,
      },
    });
    // The search's kernels call the engine by this address.
    functions.set(1, exports.play_move);
    return new Machine(exports, memory, level, image);
  }

  constructor(exports, memory, level, image) {
    this.#exports = exports;
    this.#level = level;
    this.#image = image;
    this.words = new Int32Array(memory.buffer);
    this.#load();
  }

  /** Back to how it started. */
  reset() {
    this.words.fill(0, this.#image.root / 4);
    this.#load();
  }

  struct(name, address = this.#image.root) {
    return new Struct(this, this.#level.game.structs[name], address);
  }

  /** Kernels take structs and integers. */
  call(kernel, ...values) {
    return Number(this.#exports[kernel](...values.map((value) => value.address ?? BigInt(value))));
  }

  #load() {
    const bytes = new Uint8Array(this.words.buffer);
    for (const [address, index] of this.#image.blobs) bytes.set(this.#level.blobs[index], address);
  }
}
