import {
  type Code,
  control,
  end,
  i32,
  local,
  unsigned,
  type ValueType,
  VECTOR,
  valueType,
} from './instructions.ts';

/** A parameter or local. As code, it pushes its value. */
export type Variable = Code & { set(value: Code): Code };

/** Emits a call to a function of the module. */
export type Call<Name extends string> = (args: Readonly<Record<Name, Code>>) => Code;

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];
const SECTION = { type: 1, function: 3, memory: 5, export: 7, code: 10 };
const EXPORT = { function: 0, memory: 2 };
const FUNCTION_TYPE = 0x60;
const MINIMUM_AND_MAXIMUM = 0x01;
const PAGE_BYTES = 65536;

function variable(index: number): Variable {
  return Object.assign(local.get(index), { set: (value: Code) => local.set(index, value) });
}

function flatten(code: Code, bytes: number[] = []): number[] {
  for (const part of code) {
    if (typeof part === 'number') bytes.push(part);
    else flatten(part, bytes);
  }
  return bytes;
}

function list(items: Code): Code {
  return [unsigned(items.length), items];
}

function sized(code: Code): Code {
  return list(flatten(code));
}

/** The locals of one function. */
export class Scope {
  readonly #parameters: number;
  readonly #types: ValueType[] = [];
  readonly #prologue: Code[] = [];

  constructor(parameters: number) {
    this.#parameters = parameters;
  }

  /** A new local, which holds `initial` on entry to the function, or else zero. */
  local(type: ValueType, initial?: Code): Variable {
    const created = variable(this.#parameters + this.#types.length);
    this.#types.push(type);
    if (initial) this.#prologue.push(created.set(initial));
    return created;
  }

  encode(body: Code): Code {
    const locals = list(this.#types.map((type) => [1, valueType[type]]));
    return sized([locals, this.#prologue, body, end]);
  }
}

/** Builds a module with one memory, whose functions take i32s and return nothing. */
export class Assembler {
  readonly #types: Code[] = [];
  readonly #bodies: Code[] = [];
  readonly #exports: Code[] = [];

  /** Every function is exported, which also names it in a profile. */
  define<const Name extends string>(
    name: string,
    parameters: readonly Name[],
    body: (args: Readonly<Record<Name, Variable>>, scope: Scope) => Code,
  ): Call<Name> {
    const scope = new Scope(parameters.length);
    const variables = Object.fromEntries(parameters.map((key, i) => [key, variable(i)]));
    const code = body(variables as Record<Name, Variable>, scope);
    const index = this.#bodies.length;
    this.#bodies.push(scope.encode(code));
    this.#types.push([FUNCTION_TYPE, list(parameters.map(() => valueType.i32)), list([])]);
    this.#export(name, EXPORT.function, index);
    return (args) =>
      control.call(
        index,
        parameters.map((key) => args[key]),
      );
  }

  finish(memoryBytes: number): Uint8Array<ArrayBuffer> {
    const pages = unsigned(Math.ceil(memoryBytes / PAGE_BYTES));
    const section = (id: number, items: Code): Code => [id, sized(list(items))];
    const typeIndices = this.#types.map((_, i) => unsigned(i));
    this.#export('memory', EXPORT.memory, 0);
    return Uint8Array.from(
      flatten([
        PREAMBLE,
        section(SECTION.type, this.#types),
        section(SECTION.function, typeIndices),
        section(SECTION.memory, [[MINIMUM_AND_MAXIMUM, pages, pages]]),
        section(SECTION.export, this.#exports),
        section(SECTION.code, this.#bodies),
      ]),
    );
  }

  #export(name: string, kind: number, index: number): void {
    this.#exports.push([list([...new TextEncoder().encode(name)]), kind, unsigned(index)]);
  }
}

/** The numbers from `start` up to, but not including, `stop`. */
export function range(start: number, stop: number): number[] {
  return Array.from({ length: stop - start }, (_, i) => start + i);
}

/** The address so many vectors after `pointer`. */
export function offset(pointer: Code, vectors: number): Code {
  return i32.add(pointer, i32.const(vectors * VECTOR));
}

export function advance(vectors: number, ...pointers: Variable[]): Code {
  return pointers.map((pointer) => pointer.set(offset(pointer, vectors)));
}

/** Runs `body` as many times as `counter` says, which may be none, counting it down to zero. */
export function countDown(counter: Variable, ...body: Code[]): Code {
  const decrement = counter.set(i32.sub(counter, i32.const(1)));
  return control.if(counter, control.loop(body, decrement, control.brIf(0, counter)));
}

export function repeat(scope: Scope, times: number, ...body: Code[]): Code {
  const counter = scope.local('i32');
  return [counter.set(i32.const(times)), countDown(counter, body)];
}
