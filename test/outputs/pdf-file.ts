/** A PDF with a page for each text. Chinese is set in a standard font that the file only names, as is usual. */
export function pdfFile(pages: string[], title = '', links: string[] = []) {
  const shown = (text: string) =>
    /\p{sc=Han}/u.test(text)
      ? `/Han 12 Tf <${Buffer.from(text, 'utf16le').swap16().toString('hex')}> Tj`
      : `/Latin 12 Tf 14 TL ${text.replace(/.+/g, "($&) '")}`;
  const annotations = links.map((to) => `<< /Subtype /Link /Rect [50 760 200 790] /A << /S /URI /URI (${to}) >> >>`);
  const FIRST_PAGE = 6;
  const objects = [
    '/Type /Catalog /Pages 2 0 R',
    `/Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${FIRST_PAGE + 2 * index} 0 R`).join(' ')}]
     /MediaBox [0 0 595 842] /Resources << /Font << /Latin 3 0 R /Han 4 0 R >> >>`,
    '/Type /Font /Subtype /Type1 /BaseFont /Times-Roman',
    `/Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<<
     /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light
     /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >>
     /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>]`,
    `/Title (${title})`,
  ].map((entries) => `<< ${entries} >>`);
  for (const text of pages) {
    const drawing = `BT 50 780 Td ${shown(text)} ET`;
    objects.push(
      `<< /Type /Page /Parent 2 0 R /Contents ${objects.length + 2} 0 R /Annots [${annotations.join(' ')}] >>`,
      `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
    );
  }
  const parts = ['%PDF-1.7\n', ...objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`)];
  const startOf = (part: number) => parts.slice(0, part).join('').length;
  const table = objects.map((_, index) => `${String(startOf(index + 1)).padStart(10, '0')} 00000 n \n`).join('');
  return Buffer.from(
    `${parts.join('')}xref\n0 ${parts.length}\n0000000000 65535 f \n${table}` +
      `trailer\n<< /Size ${parts.length} /Root 1 0 R /Info 5 0 R >>\nstartxref\n${startOf(parts.length)}\n%%EOF\n`,
  );
}
