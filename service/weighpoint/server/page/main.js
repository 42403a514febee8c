// Starts the page, and shows the tab that the address names.
import { byId, fill, html, linkTo } from "./dom.js";
import { askForKey } from "./key.js";
import { faultNotice } from "./result/notices.js";
import { KeyFault, get } from "./service.js";
import { Tab } from "./tab.js";
import { getTasks } from "./tasks.js";

function showTabs(tasks, charts) {
  let tabs;
  const links = tasks.map(linkTo);
  const show = () => {
    const tab = tabs.find(({ task }) => `#${task.name}` === location.hash) ?? tabs[0];
    links.forEach((link, place) => (link.ariaCurrent = tabs[place] === tab ? "page" : null));
    document.title = `${tab.task.title} · Weighpoint`;
    fill(byId("tab"), tab.open());
  };
  const startAfresh = () => {
    const shared = { tasks, charts, own: new Map(), onClear };
    tabs = tasks.map((task) => new Tab(task, shared));
    show();
  };
  const onClear = () => {
    startAfresh();
    byId("tab").querySelector("form").focus();
  };
  fill(byId("tabs"), links);
  addEventListener("hashchange", show);
  startAfresh();
}

async function start() {
  try {
    showTabs(...(await Promise.all([getTasks(), get("static/charts.json")])));
  } catch (fault) {
    const needsKey = fault instanceof KeyFault;
    fill(byId("tab"), !needsKey && html("div", { class: "card" }, faultNotice(fault, start)));
    if (needsKey) askForKey(start);
  }
}

start();
