// Events on their way to Python. Streamlit merges quick changes, so each is repeated until Python has seen it.

let serial = Date.now();

export class Outbox {
  events = [];

  /** Returns the event's serial number. */
  send(event) {
    this.events.push({ ...event, serial: ++serial, path: location.pathname });
    this.post();
    return serial;
  }

  /** With each message from Python. A new session has not heard what was sent while the connection was down. */
  update({ seen, session }, component) {
    const renewed = session !== this.session;
    Object.assign(this, { session, component });
    serial = Math.max(serial, seen);
    // A click that was meant for another page must not land on this one.
    this.events = this.events.filter((event) => event.serial > seen && event.path === location.pathname);
    if (renewed && this.events.length) this.post();
  }

  post() {
    this.component.setStateValue("events", this.events.map((event) => ({ ...event, session: this.session })));
  }
}
