import { expect, test } from 'vitest';
import { applyOptions } from '../../dist/query/dataset-options.js';

const order = { id: 1, '#debug': 'x', lines: [{ name: 'a', price: 2 }, { name: 'b' }] };

test.each([
  ['no option changes nothing', order, {}, [order]],
  ['fields keeps those that are named and present', order, { fields: ['id', 'none'] }, [{ id: 1 }]],
  ['omit drops those that are named', order, { omit: ['lines', '#debug'] }, [{ id: 1 }]],
  ['skipHidden drops those that begin with #', { id: 1, '#debug': 'x' }, { skipHidden: true }, [{ id: 1 }]],
  ['skipEmpty drops an item with no field left', order, { fields: ['none'], skipEmpty: true }, []],
  ['an empty item is otherwise kept', order, { fields: ['none'] }, [{}]],
  ['clean does both', { '#debug': 'x' }, { clean: true }, []],
  [
    'unwind merges each element of a list with its parent',
    order,
    { unwind: 'lines', omit: ['#debug', 'price'] },
    [
      { id: 1, name: 'a' },
      { id: 1, name: 'b' },
    ],
  ],
  ['unwind merges an object', { id: 1, size: { w: 2 } }, { unwind: 'size' }, [{ id: 1, w: 2 }]],
  [
    'unwind keeps plain elements under their name',
    { tags: ['a', 'b'] },
    { unwind: 'tags' },
    [{ tags: 'a' }, { tags: 'b' }],
  ],
  ['unwind gives nothing for an empty list', { id: 1, lines: [] }, { unwind: 'lines' }, []],
  ['unwind keeps an item whose field is plain', { id: 1, size: null }, { unwind: 'size' }, [{ id: 1, size: null }]],
  ['unwind keeps an item that lacks the field', { id: 1 }, { unwind: 'constructor' }, [{ id: 1 }]],
  ['fields may name what was merged', order, { unwind: 'lines', fields: ['name'] }, [{ name: 'a' }, { name: 'b' }]],
  ['fields may name the unwound field', order, { unwind: 'lines', fields: ['lines'] }, order.lines],
])('getData: %s', (_name, item, options, expected) => {
  expect(applyOptions(item, options)).toStrictEqual(expected);
});
