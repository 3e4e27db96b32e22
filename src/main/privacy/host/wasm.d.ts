/** An AssemblyScript file, which the build compiles to WebAssembly and gives in base 64. */
declare module '*?wasm' {
  const code: string;
  export default code;
}
