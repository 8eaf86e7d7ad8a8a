// Copies the data that the PDF parser loads from beside its own code.
import { cpSync } from 'node:fs'

const WEIGHTS = 'formats/pdf/spacing-weights.txt'
cpSync(`src/${WEIGHTS}`, `dist/${WEIGHTS}`)
