// node:module.
import { Module } from './commonjs.ts';

export default Module;
