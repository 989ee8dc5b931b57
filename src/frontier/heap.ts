/** A binary heap that knows where each item is, so that one whose rank has changed is moved in logarithmic time. */
export class Heap<T> {
  readonly #items: T[] = [];
  readonly #places = new Map<T, number>();

  constructor(private readonly compare: (a: T, b: T) => number) {}

  get size(): number {
    return this.#items.length;
  }

  peek(): T | undefined {
    return this.#items[0];
  }

  /** Adds an item, or moves it to where it now belongs. */
  put(item: T): void {
    this.#sift(item, this.#places.get(item) ?? this.#items.push(item) - 1);
  }

  remove(item: T): void {
    const place = this.#places.get(item);
    if (place === undefined) return;
    this.#places.delete(item);
    const last = this.#items.pop() as T;
    if (last !== item) this.#sift(last, place);
  }

  #sift(item: T, from: number): void {
    const items = this.#items;
    let place = from;
    const swapWith = (other: number): void => {
      this.#set(place, items[other] as T);
      place = other;
    };
    while (place > 0 && this.compare(item, items[(place - 1) >> 1] as T) < 0) swapWith((place - 1) >> 1);
    for (let child = 2 * place + 1; child < items.length; child = 2 * place + 1) {
      if (child + 1 < items.length && this.compare(items[child + 1] as T, items[child] as T) < 0) child++;
      if (this.compare(items[child] as T, item) >= 0) break;
      swapWith(child);
    }
    this.#set(place, item);
  }

  #set(place: number, item: T): void {
    this.#items[place] = item;
    this.#places.set(item, place);
  }
}
