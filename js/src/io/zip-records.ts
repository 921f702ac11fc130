// The records of a zip archive, from PKWARE's APPNOTE.TXT.

export const Signature = {
  local: 0x04034b50,
  sizes: 0x08074b50,
  central: 0x02014b50,
  end64: 0x06064b50,
  locator64: 0x07064b50,
  end: 0x06054b50,
} as const;

/** The size of each record without its name, extra fields and comment. */
export const fixedBytes = { local: 30, central: 46, end64: 56, locator64: 20, end: 22 } as const;

export enum Method {
  Stored = 0,
  Deflated = 8,
}

/** A field with all bits set has its value in a Zip64 record. */
export const overflow16 = 0xffff;
export const overflow32 = 0xffffffff;

export const zip64FieldId = 1;
