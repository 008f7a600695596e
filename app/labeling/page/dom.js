export const byId = (id) => document.getElementById(id);
export const element = (name, properties = {}) => Object.assign(document.createElement(name), properties);
