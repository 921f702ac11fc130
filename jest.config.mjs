import { availableParallelism } from 'node:os';

/** Tests are plain CommonJS and load the built package by its name, as its users do. */
export default {
  roots: ['<rootDir>/tests'],
  testMatch: ['**/*.test.js'],
  modulePathIgnorePatterns: ['<rootDir>/tests/bench/node_modules'],
  transform: {},
  setupFilesAfterEnv: ['<rootDir>/tests/js/contracts/differential/watch-coverage.js'],
  // Jest's default leaves one core idle, which on two cores doubles the time. Some files fill gigabytes.
  maxWorkers: Math.min(availableParallelism(), 4),
  testTimeout: 120_000,
};
