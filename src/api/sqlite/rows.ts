// Makes rows of the cells that C++ reads. A row has no prototype, and JavaScript can make such an object only as a hash
// table. So a list of columns that keeps coming gets a blank row of fixed layout, which C++ copies, and a function
// written out to fill it.
import type { Cells } from './statement_binding.js';

export type Row = Record<string, unknown>;
type Filler = (row: Row, cells: Cells, at: number) => Row;

const rowsBeforeCompiling = 128;
const mostShapes = 512;
const mostColumns = 100;
const NewFunction = Function;
const { setPrototypeOf } = Object;
const { stringify } = JSON;

export class Shape {
  readonly names: string[];
  blank: Row | undefined;
  #fill: Filler | undefined;
  #rowsMade = 0;

  constructor(joinedNames: string) {
    this.names = joinedNames.split('\0').slice(0, -1);
  }

  /** `at` is the row's first cell. */
  object(cells: Cells, at: number): Row {
    const blank = cells[at] as Row | undefined;
    if (blank !== undefined) return (this.#fill as Filler)(blank, cells, at);
    const row: Row = { __proto__: null };
    const { names } = this;
    for (let i = 0; i < names.length; i++) row[names[i]] = cells[at + i + 1];
    if (++this.#rowsMade === rowsBeforeCompiling && names.length <= mostColumns) this.#compile();
    return row;
  }

  array(cells: Cells, at: number): unknown[] {
    return cells.slice(at + 1, at + 1 + this.names.length);
  }

  #compile(): void {
    const keys = this.names.map((name) => stringify(name));
    const fields = keys.map((key) => (key === '"__proto__"' ? `[${key}]: null` : `${key}: null`));
    const steps = keys.map((key, i) => `row[${key}] = cells[at + ${i + 1}];`);
    const body = `return [{${fields.join()}}, function fillRow(row, cells, at) { ${steps.join('')} return row; }];`;
    try {
      const [literal, fill] = new NewFunction(body)() as [Row, Filler];
      // Having held numbers and then undefined, each field takes any value with no change of layout.
      this.blank = fill(fill(setPrototypeOf(literal, null), new Array(keys.length + 1).fill(0), 0), [], 0);
      this.#fill = fill;
    } catch {
      // --disallow-code-generation-from-strings
    }
  }
}

const shapes = new Map<string, Shape>();

export function shapeOf(joinedNames: string): Shape {
  let shape = shapes.get(joinedNames);
  if (shape === undefined) {
    if (shapes.size === mostShapes) shapes.clear();
    shapes.set(joinedNames, (shape = new Shape(joinedNames)));
  }
  return shape;
}
