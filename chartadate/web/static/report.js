document.querySelector("button").onclick = () => window.print();
