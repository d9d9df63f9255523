/** The root comes first, and every other frame after its parent. */
type Frame = [
  id: number,
  parentIndex: number,
  selfSize: number,
  functionName: string,
  scriptId: number,
  url: string,
  lineNumber: number,
  columnNumber: number,
];

/** False if it has started already. */
export function startSampling(sampleInterval: number, stackDepth: number, flags: number): boolean;
export function stopSampling(): [frames: Frame[], samples: [size: number, nodeId: number, ordinal: number][]];
