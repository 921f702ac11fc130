const tl = require('tensorlane');
const coveredElsewhere = require('./covered-elsewhere.js');

const members = Object.getOwnPropertyNames(tl.Tensor.prototype).filter((name) => name !== 'constructor');

/** Every export of the package and every member of a tensor. */
const publicNames = [...Object.keys(tl), ...members];

const elsewhere = new Set(Object.values(coveredElsewhere).flat());

/** The names that are checked against NumPy: all that are not listed with another test. */
const ops = publicNames.filter((name) => !elsewhere.has(name));

module.exports = { ops, publicNames };
