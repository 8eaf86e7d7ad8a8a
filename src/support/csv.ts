import { stringify } from 'csv-stringify/sync'

/** Excel needs the byte order mark to read Hangul, and would run a cell that starts like a formula. */
export function toCsv<Row extends object>(
  rows: readonly Row[],
  columns: readonly (keyof Row & string)[],
): string {
  return stringify([...rows], {
    bom: true,
    header: true,
    columns: [...columns],
    record_delimiter: 'windows',
    quoted_string: true,
    cast: { string: (text) => text.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r])/, "'") },
  })
}
