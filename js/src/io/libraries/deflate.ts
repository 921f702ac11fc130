export { deflateSync, Gzip, Zlib } from 'fflate';
