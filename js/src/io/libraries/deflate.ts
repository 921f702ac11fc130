import { Deflate, deflateSync, Gzip, Zlib } from 'fflate';

export const deflating = () => ({ Deflate, deflateSync, Gzip, Zlib });
