import { colors, materials, type Slimes } from "./slimes.js";

interface Button {
    label: string;
    act(): void;
    /** A KeyboardEvent's code. */
    key?: string;
    css?: string;
    isOn?(): boolean;
}

export function addButtons(slimes: Slimes, signal: AbortSignal): void {
    const choices = <Setting extends "material" | "color">(setting: Setting, names: string[]): Button[] =>
        names.map((label) => ({
            label,
            css: setting === "color" ? colors[label as keyof typeof colors].css : undefined,
            isOn: () => slimes[setting] === label,
            act() {
                slimes[setting] = label as Slimes[Setting];
                slimes.restyle();
            },
        }));
    const groups: Record<string, Button[]> = {
        commands: [
            { label: "jump", key: "Space", act: () => slimes.jump() },
            { label: "split", key: "KeyX", act: () => slimes.split() },
            { label: "merge", key: "KeyM", act: () => slimes.merge() },
            { label: "tap", key: "KeyT", act: () => slimes.toggleTap(), isOn: () => slimes.isPouring },
            { label: "reset", key: "KeyR", act: () => slimes.reset() },
        ],
        materials: choices("material", Object.keys(materials)),
        colors: choices("color", Object.keys(colors)),
    };
    const elements = new Map<Button, HTMLButtonElement>();
    const showStates = () => {
        for (const [{ isOn }, element] of elements) element.ariaPressed = isOn ? String(isOn()) : null;
    };
    const elementOf = (button: Button) => {
        const element = document.createElement("button");
        element.ariaLabel = button.label;
        element.title = button.key ? `Key: ${button.key.replace("Key", "")}` : button.label;
        element.textContent = button.css ? "" : button.label;
        element.style.background = button.css ?? "";
        element.onclick = (event) => {
            button.act();
            showStates();
            if (event.detail > 0) element.blur(); // or the space bar would press it again
        };
        elements.set(button, element);
        return element;
    };
    for (const [id, buttons] of Object.entries(groups))
        document.getElementById(id)?.replaceChildren(...buttons.map(elementOf));
    showStates();
    const press = (event: KeyboardEvent) => {
        const isForButton = event.code === "Space" && event.target instanceof HTMLButtonElement;
        if (event.repeat || event.ctrlKey || event.metaKey || isForButton) return;
        for (const [{ key }, element] of elements) if (key === event.code) element.click();
    };
    addEventListener("keydown", press, { signal });
}
