// The smallest office files that hold given texts.
import Zip from 'adm-zip';

export function zipFile(entries: Record<string, string>) {
  const zip = new Zip();
  for (const [name, text] of Object.entries(entries)) zip.addFile(name, Buffer.from(text));
  return zip.toBuffer();
}

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATED = `${SCHEMAS}/officeDocument/2006/relationships`;

function relations(type: string, target: string, mode = 'Internal') {
  const relation = `<Relationship Id="one" Type="${RELATED}/${type}" Target="${target}" TargetMode="${mode}"/>`;
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${relation}</Relationships>`;
}

function ooxml(main: string, type: string, entries: Record<string, string>) {
  const override = `<Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/>`;
  return zipFile({
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">${override}</Types>`,
    '_rels/.rels': relations('officeDocument', main),
    ...entries,
  });
}

/** Its last paragraph is a link. */
export function wordFile(paragraphs: string[], linkTo = 'notes') {
  const run = (text: string) => `<r><t>${text}</t></r>`;
  const body = `${paragraphs.map((text) => `<p>${run(text)}</p>`).join('')}<p><hyperlink r:id="one">${run('See also')}</hyperlink></p>`;
  return ooxml('word/document.xml', 'wordprocessingml.document', {
    'word/document.xml': `<document xmlns="${SCHEMAS}/wordprocessingml/2006/main" xmlns:r="${RELATED}"><body>${body}</body></document>`,
    'word/_rels/document.xml.rels': relations('hyperlink', linkTo, 'External'),
  });
}

export function excelFile(rows: (string | number)[][]) {
  const names = `xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${RELATED}"`;
  const cell = (value: string | number, at: string) =>
    typeof value === 'number'
      ? `<c r="${at}"><v>${value}</v></c>`
      : `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const data = rows.map(
    (row, y) => `<row r="${y + 1}">${row.map((value, x) => cell(value, `${'ABCDEF'[x]}${y + 1}`)).join('')}</row>`,
  );
  return ooxml('xl/workbook.xml', 'spreadsheetml.sheet', {
    'xl/workbook.xml': `<workbook ${names}><sheets><sheet name="Counts" sheetId="1" r:id="one"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations('worksheet', 'worksheets/sheet1.xml'),
    'xl/worksheets/sheet1.xml': `<worksheet ${names}><sheetData>${data.join('')}</sheetData></worksheet>`,
  });
}

export function powerPointFile(text: string) {
  const names = `xmlns="${SCHEMAS}/presentationml/2006/main" xmlns:a="${SCHEMAS}/drawingml/2006/main" xmlns:r="${RELATED}"`;
  const shape = `<sp><txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></txBody></sp>`;
  return ooxml('ppt/presentation.xml', 'presentationml.presentation', {
    'ppt/presentation.xml': `<presentation ${names}><sldIdLst><sldId id="256" r:id="one"/></sldIdLst></presentation>`,
    'ppt/_rels/presentation.xml.rels': relations('slide', 'slides/slide1.xml'),
    'ppt/slides/slide1.xml': `<sld ${names}><cSld><spTree>${shape}</spTree></cSld></sld>`,
  });
}

export function openDocumentFile(heading: string, text: string) {
  const names = ['office', 'text'].map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`);
  const body = `<text:h text:outline-level="1">${heading}</text:h><text:list><text:list-item><text:p>${text}</text:p></text:list-item></text:list>`;
  return zipFile({
    mimetype: 'application/vnd.oasis.opendocument.text',
    'content.xml': `<office:document-content ${names.join(' ')}><office:body><office:text>${body}</office:text></office:body></office:document-content>`,
  });
}
