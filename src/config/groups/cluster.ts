/** Options that move rendering to other machines. */
export const clusterOptions = {};
