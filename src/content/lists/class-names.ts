/** Whether a class or an id suits a selector: it needs no escape, and is neither a state nor one record's own number. */
export const isStableName = (name: string): boolean =>
  /^[A-Za-z_][\w-]*$/.test(name) &&
  !/^(odd|even|first|last|active|selected|current)$|[-_]\d{2,}$|^\D+\d{4,}$/i.test(name);
