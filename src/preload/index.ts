import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge } from '../main/contract.ts'

const bridge: Bridge = {
  call: (service, method, args) => ipcRenderer.invoke('call', service, method, args),
  listen: (listener) => void ipcRenderer.on('event', (_, event) => listener(event)),
  pathOf: (file) => webUtils.getPathForFile(file)
}

contextBridge.exposeInMainWorld('troponym', bridge)
