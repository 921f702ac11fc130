// WebKit applies a file's colour profile even when it is asked not to, so it gets the file without one.

/** One segment of a file's header: its size, and whether it is about colour. There is none at the pixels. */
type SegmentAt = (bytes: DataView, at: number) => { size: number; isProfile: boolean } | undefined;

const textAt = (bytes: DataView, at: number): string =>
  String.fromCharCode(...new Uint8Array(bytes.buffer, at, 4));

const jpegSegmentAt: SegmentAt = (bytes, at) => {
  const marker = bytes.getUint16(at);
  if (marker < 0xffc0 || marker === 0xffda || marker === 0xffff) return undefined;
  return {
    size: 2 + bytes.getUint16(at + 2),
    isProfile: marker === 0xffe2 && textAt(bytes, at + 4) === 'ICC_',
  };
};

const pngChunkAt: SegmentAt = (bytes, at) => {
  const type = textAt(bytes, at + 4);
  if (type === 'IDAT') return undefined;
  return { size: 12 + bytes.getUint32(at), isProfile: ['iCCP', 'cICP', 'gAMA', 'cHRM'].includes(type) };
};

/**
 * A JPEG or PNG file without what it says of its colour space. Any other file stays as it is.
 * @internal
 */
export async function withoutColorProfile(file: Blob): Promise<Blob> {
  const start = await file.slice(0, 4).arrayBuffer();
  const signature = start.byteLength === 4 ? new DataView(start).getUint32(0) : 0;
  const isPng = signature === 0x89504e47;
  if (!isPng && signature >>> 16 !== 0xffd8) return file;

  const bytes = new DataView(await file.arrayBuffer());
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let kept = 0;
  for (let at = isPng ? 8 : 2; at + 8 <= bytes.byteLength;) {
    const segment = (isPng ? pngChunkAt : jpegSegmentAt)(bytes, at);
    if (!segment || at + segment.size > bytes.byteLength) break;
    if (segment.isProfile) {
      parts.push(new Uint8Array(bytes.buffer, kept, at - kept));
      kept = at + segment.size;
    }
    at += segment.size;
  }
  return kept === 0 ? file : new Blob([...parts, new Uint8Array(bytes.buffer, kept)], { type: file.type });
}
