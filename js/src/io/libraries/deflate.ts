import { deflateSync, Gzip, Zlib } from 'fflate';

export const deflating = () => ({ deflateSync, Gzip, Zlib });
