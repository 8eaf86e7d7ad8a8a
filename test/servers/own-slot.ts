// Tests kill their servers, so each of Vitest's workers has its own ports and data.
const { JEONGBON_SERVERS_SLOT: first = '0', VITEST_POOL_ID: worker } = process.env
process.env.JEONGBON_SERVERS_SLOT = String((Number(first) + Number(worker)) % 10)
