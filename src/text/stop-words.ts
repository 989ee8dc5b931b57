/** Words that say nothing about a subject, as they stand after folding and before stemming. */

const ENGLISH = `a about above after again against all also am an and any are aren't as at be because been before being
  below between both but by can can't cannot could did didn't do does doesn't doing don't down during each either else
  etc few for from further had has have having he her here hers him his how however i i'm i've if in into is isn't it its
  itself just may me might more most much must my no nor not now of off on once only onto or other our ours out over own
  per same shall she should since so some such than that the their theirs them then there these they they're this those
  though through thus to too under until up upon us very via was wasn't we we're were what when where whether which while
  who whom whose why will with within without won't would yet you you'll you're your yours`;

const CHINESE = `的 地 得 了 着 过 是 在 和 与 及 或 而 并 也 都 就 还 又 再 才 很 更 最 把 被 让 给 对 从 向 到 于 以 为 由 用
  将 会 能 可 要 有 无 不 没 这 那 此 该 其 之 所 者 个 些 每 各 某 我 你 您 他 她 它 们 吗 呢 吧 啊 呀 等 中 上 下 里 时 后 前
  来 去 则 但 如 若 即 一 我们 你们 他们 她们 它们 自己 这个 那个 这些 那些 这样 那样 这里 那里 这种 一个 一些 一种 什么 怎么
  怎样 如何 为什么 哪些 因为 所以 因此 但是 然而 而且 并且 或者 以及 如果 虽然 然后 可以 可能 应该 已经 正在 没有 不是 就是
  还是 关于 对于 有关 由于 为了 通过 其中 其他 其它 之后 之前 之间 以下 以上 所有 非常`;

const JAPANESE = `から まで より など ので のに では には とは でも です ます でした ました しま した して する され れる られ
  いる ある ない なる なり あり この その あの これ それ あれ こと もの ため よう また および ください について ませ`;

/** The commonest articles, prepositions and conjunctions of French, German and Spanish that are not English words. */
const EUROPEAN = `le la les un une du de et est que qui dans pour sur avec der das und ist ein eine einen nicht mit von zu
  fur auf im dem el los las una por para del en`;

export const ENGLISH_STOP_WORDS: ReadonlySet<string> = new Set(ENGLISH.split(/\s+/));
export const STOP_WORDS: ReadonlySet<string> = new Set([ENGLISH, CHINESE, JAPANESE, EUROPEAN].join(' ').split(/\s+/));
