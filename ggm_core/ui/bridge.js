// The one script that Streamlit sends. It hands each message to host.js, which the browser loads once.
export default function (component) {
  const message = JSON.parse(component.data);
  window.ggmHost ??= import(`${location.origin}${message.assets}/host.js`);
  window.ggmHost.then((host) => host.receive(message, component));
}
