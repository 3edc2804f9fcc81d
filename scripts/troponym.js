#!/usr/bin/env node
// The installed command. With no argument, a project alone or `open`, it opens the window.
import path from 'node:path'
import { becomeNode, openWindow, root } from './setup.js'

const args = process.argv.slice(2)
if (args[0] === 'open') openWindow(args.slice(1), 'troponym')
else if (args.length === 0 || /\.troponym$/i.test(args[0])) openWindow(args, 'troponym')
else becomeNode([path.join(root, 'out', 'main', 'cli.js'), ...args])
