/** For Node's --import. At its exit, the process writes its peak memory in kilobytes to its fourth stream. */
export const REPORT_MEMORY = `data:text/javascript,import fs from 'node:fs';process.on('exit',()=>fs.writeSync(3,String(process.resourceUsage().maxRSS)))`
