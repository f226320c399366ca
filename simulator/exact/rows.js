// The situations of a fight, or its healths, as rows of bits.
// Each cell takes as few as its values so far have needed, and most take none.

const BITS_A_WORD = 30;

const placeOfCell = (at, least, mask, word, shift) => ({ at, least, most: least + mask, word, shift });

class Rows extends States {
  /** `registers` starts with the cells of the first state, of which there are `count`. */
  constructor(registers, count) {
    super(2 ** 29, 1, 64);
    this.registers = registers;
    /** A cell is `least` plus what its bits hold. Those that have some are `varying`. */
    this.layout = Array.from(registers.subarray(0, count), (least, at) => placeOfCell(at, least, 0, 0, 0));
    this.varying = [];
    this.row = new Int32Array(1);
    /** The row whose cells are in the registers. */
    this.loaded = 0;
  }

  load(number) {
    const { cells, registers, varying } = this;
    const from = number * this.width;
    for (let each = 0; each < varying.length; each += 1) {
      const { at, least, most, word, shift } = varying[each];
      registers[at] = least + ((cells[from + word] >> shift) & (most - least));
    }
    this.loaded = number;
  }

  /** The number of the loaded state, once these changes are made to it. One that `isUnique` gets a new one. */
  numberAfter(changes, isUnique) {
    const { cells, layout, registers, row, width } = this;
    for (let word = 0; word < width; word += 1) row[word] = cells[this.loaded * width + word];
    for (let each = 0; each < changes.length; each += 1) {
      const { at, form, scale, offset } = changes[each];
      const value = scale === 0 ? offset : scale * form.valueIn(registers) + offset;
      const cell = layout[at];
      if (value < cell.least || value > cell.most) return this.widen(at, value).numberAfter(changes, isUnique);
      row[cell.word] += (value - registers[at]) << cell.shift;
    }
    return isUnique ? this.add(row, this.slotOf(row, 0)) : this.numberOf(row);
  }

  /** Make room for a value in a cell, and pack every row again. */
  widen(at, value) {
    if (Math.abs(value) >= LARGEST_FACTOR) throw new Overflow();
    const { cells: old, layout: before, width } = this;
    const [least, most] = [Math.min(before[at].least, value), Math.max(before[at].most, value)];
    const span = most - least === 1 ? 1 : (4 << (32 - Math.clz32(most - least))) - 1;
    const lowest = (value === least ? most - span : least) | 0;
    let [word, shift] = [0, 0];
    this.layout = before.map((was) => {
      const from = was.at === at ? lowest : was.least;
      const mask = was.at === at ? span : was.most - was.least;
      const bits = 32 - Math.clz32(mask);
      if (shift + bits > BITS_A_WORD) [word, shift] = [word + 1, 0];
      shift += bits;
      return placeOfCell(was.at, from, mask, word, shift - bits);
    });
    this.varying = this.layout.filter((cell) => cell.most > cell.least);
    this.width = word + 1;
    this.row = new Int32Array(this.width);
    this.cells = new Int32Array((old.length / width) * this.width);
    for (const cell of this.varying) this.move(old, width, before[cell.at], cell);
    this.index(this.slots.length);
    return this;
  }

  move(old, oldWidth, was, cell) {
    const { cells, count, width } = this;
    for (let number = 0; number < count; number += 1) {
      const value = was.least + ((old[number * oldWidth + was.word] >> was.shift) & (was.most - was.least));
      cells[number * width + cell.word] |= (value - cell.least) << cell.shift;
    }
  }
}
