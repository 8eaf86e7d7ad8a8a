// Copies the data that the PDF reader loads from beside its own code.
import { cpSync } from 'node:fs'

const WEIGHTS = 'formats/pdf/spacing-weights.txt'
cpSync(`src/${WEIGHTS}`, `dist/${WEIGHTS}`)
