import { borrowServer } from './borrow-server.js'

export default () => borrowServer('postgres')
