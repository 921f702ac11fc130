/** The seed of a random call to which the user gave none. */
export const freshSeed = (): number => Math.floor(Math.random() * 2 ** 53);
