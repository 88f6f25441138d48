package page

import (
	"context"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

// FileInput is an <input type=file>, which need not be in its document. It must be released.
type FileInput struct {
	TakesFolder bool `json:"takesFolder"`
	Multiple    bool `json:"multiple"`

	doc    *Doc
	object runtime.RemoteObjectID
}

// fileGroup keeps an input apart from the remote objects that each reading releases.
const fileGroup = "gateway-files"

// FileInput returns the input that a ref stands for.
func (d *Doc) FileInput(ctx context.Context, ref int) (*FileInput, error) {
	reply := d.invoke("element", runtime.CallFunctionOnParams{ObjectGroup: fileGroup}, Arguments(ref))
	object, err := wait[runtime.RemoteObject](ctx, reply)
	if err != nil {
		return nil, err
	}
	return d.describeInput(ctx, object.ObjectID)
}

// ChooserInput returns the input that has opened a file chooser.
func (t *Tab) ChooserInput(ctx context.Context, chooser *Chooser) (*FileInput, error) {
	doc, err := t.Doc(ctx, chooser.Frame)
	if err != nil {
		return nil, err
	}
	resolved, err := cdp.Call(ctx, doc.session, dom.ResolveNode, dom.ResolveNodeParams{
		BackendNodeID: chooser.Input, ExecutionContextID: doc.contextID, ObjectGroup: fileGroup,
	})
	if err != nil {
		return nil, goneIfRefused(err)
	}
	return doc.describeInput(ctx, resolved.Object.ObjectID)
}

func (d *Doc) describeInput(ctx context.Context, object runtime.RemoteObjectID) (*FileInput, error) {
	input, err := callWithObject[FileInput](ctx, d, "expectFiles", object)
	input.doc, input.object = d, object
	return &input, err
}

func callWithObject[T any](ctx context.Context, d *Doc, member string, object runtime.RemoteObjectID) (T, error) {
	params := runtime.CallFunctionOnParams{ReturnByValue: new(true), AwaitPromise: new(true)}
	result, err := wait[struct {
		Value T `json:"value"`
	}](ctx, d.invoke(member, params, []*runtime.CallArgument{{ObjectID: object}}))
	return result.Value, err
}

// Set gives the input its files, or its one folder.
func (f *FileInput) Set(ctx context.Context, paths []string) error {
	params := dom.SetFileInputFilesParams{Files: paths, ObjectID: f.object}
	_, err := cdp.Call(ctx, f.doc.session, dom.SetFileInputFiles, params)
	return err
}

// AwaitFolder waits until the browser has listed the folder that was set, and returns how many files the page got.
func (f *FileInput) AwaitFolder(ctx context.Context) (int, error) {
	return callWithObject[int](ctx, f.doc, "filesTaken", f.object)
}

// Release lets go of the input.
func (f *FileInput) Release() {
	cdp.Post(f.doc.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: fileGroup})
}
