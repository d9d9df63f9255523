import assert from './assert.public.ts';

export default assert.strict;
