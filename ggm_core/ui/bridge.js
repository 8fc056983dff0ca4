// The one script that Streamlit sends. It hands each message to host.js, which the browser loads once.
export default function (component) {
  const [head, ...parts] = new TextDecoder().decode(component.data).split("\n");
  const message = { ...JSON.parse(head), parts };
  window.ggmHost ??= import(`${location.origin}${message.assets}/host.js`);
  window.ggmHost.then((host) => host.receive(message, component));
}
